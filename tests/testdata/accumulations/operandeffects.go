// Operands that the plain loop may skip, and whose effects the rest of an iteration could tell.
//
// in order
package operandeffects

import (
	"slices"
	"testing"

	"programs/same"
)

type source struct{ state int }

func (s *source) next() int {
	s.state = s.state*5 + 1
	return s.state
}

//gokernel:reduce
func Drawn(x []int) (most, drawn, sum int) {
	for i, v := range x {
		s := &source{i}
		if v > most {
			most, drawn = v, s.next()
		}
		sum += s.next()
	}
	return most, drawn, sum
}

//gokernel:reduce
func Noted(x []int) (most, at, records int) {
	for i, v := range x {
		if v > most {
			most, at = v, func() int { records++; return i }()
		}
	}
	return most, at, records
}

//gokernel:reduce
func Listed(x []int) (most, at int, records []int) {
	for i, v := range x {
		note := func() int { records = append(records, v); return i }
		if v > most {
			most, at = v, note()
		}
	}
	return most, at, records
}

//gokernel:reduce
func Recovered(x []int) (ok bool, failures int) {
	for _, v := range x {
		func() {
			defer func() {
				if recover() != nil {
					failures++
				}
			}()
			ok = ok && 10/v > 0
		}()
	}
	return ok, failures
}

func digits(v int) (list []int) {
	for ; v > 0; v /= 10 {
		list = append(list, v%10)
	}
	return list
}

func each(n int, visit func(int)) {
	for k := range n {
		visit(k)
	}
}

func halve(n int, yield func(int) bool) bool { return n == 0 || halve(n/2, yield) && yield(n) }

func bump(n *int) int {
	*n++
	return *n
}

//gokernel:reduce
func Yielded(x []int) (most, nth, sum int) {
	for _, v := range x {
		records := 0
		for k := range func(yield func(int) bool) { halve(v, yield) } {
			if k > most {
				most, nth = k, bump(&records)
			}
		}
		sum += records
	}
	return most, nth, sum
}

// Harmless writes only what its operands make, and its panics reach the host.
//
//gokernel:reduce
func Harmless(x []int) (most int, spelt []int, share int) {
	for _, v := range x {
		each(2, func(k int) {
			if v+k > most {
				most, spelt, share = v+k, append(slices.Clone(x[:k]), digits(v)...), 1000/v
			}
		})
	}
	return most, spelt, share
}

func all(results ...any) []any { return results }

func Check(t *testing.T) {
	x := make([]int, same.Sized(20_000, 600))
	for i := range x {
		x[i] = (i*37 + 50) % 97
	}
	same.Bits(t, all(DrawnKernel(t.Context(), x)), append(all(Drawn(x)), nil))
	same.Bits(t, all(NotedKernel(t.Context(), x)), append(all(Noted(x)), nil))
	same.Bits(t, all(ListedKernel(t.Context(), x)), append(all(Listed(x)), nil))
	same.Bits(t, all(RecoveredKernel(t.Context(), x)), append(all(Recovered(x)), nil))
	same.Bits(t, all(YieldedKernel(t.Context(), x)), append(all(Yielded(x)), nil))
	same.Bits(t, all(HarmlessKernel(t.Context(), x)), append(all(Harmless(x)), nil))
	same.Parallel(t, func() error {
		_, _, _, err := HarmlessKernel(t.Context(), x[:5])
		return err
	})
}
