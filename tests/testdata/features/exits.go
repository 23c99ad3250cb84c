// Every way out of a kernel loop, where many iterations would take it.
package exits // large

import (
	"errors"
	"fmt"
	"testing"

	"programs/same"
)

type Hit struct {
	At, Count int
	Log       []int
}

func (h *Hit) note(i int) { h.Log = append(h.Log, i) }

//gokernel:parallel
func Assigns(x []int, h *Hit, byValue map[int]int) (found bool) {
	for i, v := range x {
		if v >= 0 {
			continue
		}
		half := v / 2
		h.note(i)
		found, h.At = true, i
		h.Count++
		half, rest := half+1, v%2
		if v := v + rest; v < -2 {
			byValue[v] = half
			break
		}
		return
	}
	h.Count += 10
	return found
}

//gokernel:parallel dims=2
func Nest(x []int, width int) (row, column, value int) {
search:
	for row = 0; row < len(x)/width; row++ {
		for column = range width {
			switch v := x[row*width+column]; {
			case v == -1:
				break search
			case v < 0:
				value = v + row
				for range 3 {
					if value--; value%2 == 0 {
						break search
					}
				}
				return
			}
		}
	}
	return row, column, value + 1
}

//gokernel:parallel
func outer(x []int) (trace []int) {
steps:
	for step := range 9 {
		//gokernel:parallel
		for i := len(x) - 1; i >= 0; i-- {
			switch {
			case x[i] != -step:
			case step%3 == 0:
				continue steps
			case step == 5:
				trace = append(trace, i)
				goto done
			case step == 7:
				break steps
			}
		}
		trace = append(trace, step)
	}
	trace = append(trace, -1)
done:
	return trace
}

type BadValue struct{ At, Value int }

func (b *BadValue) Error() string { return "bad value" }

var errSeven = errors.New("seven")

func split(v int) (int, error) { return v, errSeven }

//gokernel:reduce
func Sum(x []int) (int, error) {
	sum := 0
	for i, v := range x {
		if v == -7 {
			return split(i)
		} else if v < 0 {
			return 0, &BadValue{i, v}
		}
		sum += v
	}
	return sum, nil
}

func digits(v int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for ; v != 0 && yield(v%10); v /= 10 {
		}
	}
}

//gokernel:parallel
func Iterator(x []int) (at int, pair [2]int) {
	for i, v := range x {
		own := [2]int{i}
		last := &own[1]
		for d := range digits(v) {
			if d == -5 {
				return i, own
			} else if d < 0 {
				at = i
				*last = d
				pair = own
				return at, pair
			}
		}
	}
	return -1, pair
}

//gokernel:parallel each
func Invert(v, scale int) (int, error) {
	if v < 0 {
		return 0, &BadValue{Value: v}
	}
	return scale / (v + 1), nil
}

func Check(t *testing.T) {
	const n = 20_000
	for _, first := range []int{0, 300, 9001, n} {
		for _, tail := range [][]int{{-1, -5}, {-5, -3, -1}, {-7, -4}} {
			x := make([]int, n)
			for i := range x {
				if x[i] = i%97 + 1; i >= first {
					x[i] = tail[(i-first)%len(tail)]
				}
			}
			got, want, gotMap, wantMap := &Hit{}, &Hit{}, map[int]int{}, map[int]int{}
			found, err := AssignsKernel(t.Context(), x, got, gotMap)
			same.OK(t, err)
			same.Bits(t, []any{found, got, gotMap}, []any{Assigns(x, want, wantMap), want, wantMap})

			row, column, value, err := NestKernel(t.Context(), x, 125)
			same.OK(t, err)
			same.Bits(t, fmt.Sprint(row, column, value), fmt.Sprint(Nest(x, 125)))

			trace, err := outerKernel(t.Context(), x)
			same.OK(t, err)
			same.Bits(t, trace, outer(x))

			sum, err := SumKernel(t.Context(), x)
			wantSum, wantErr := Sum(x)
			same.Bits(t, []any{sum, err, err == errSeven}, []any{wantSum, wantErr, wantErr == errSeven})

			at, pair, err := IteratorKernel(t.Context(), x)
			same.OK(t, err)
			same.Bits(t, fmt.Sprint(at, pair), fmt.Sprint(Iterator(x)))

			inverses, err := InvertKernel(t.Context(), x, 1000)
			if first < n {
				same.Bits(t, []any{inverses, err}, []any{[]int(nil), &BadValue{Value: tail[0]}})
			} else {
				same.OK(t, err)
				same.Bits(t, inverses[:3], []int{500, 333, 250})
			}
		}
	}
}
