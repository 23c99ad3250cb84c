// Scans that leave their loops or panic, and scans whose arguments overlap.
//
// in order
package scanexits

import (
	"errors"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Exceeds(x []int, limit int) (at, reached int) {
	s := 0
	for i, v := range x {
		s += v
		if now := s; now > limit {
			return i, now
		}
	}
	return -1, s
}

var errNotPositive = errors.New("not positive")

// Steps would never end for a value that its exit rules out.
//
//gokernel:reduce
func Steps(sums, x []int) (int, error) {
	s := 0
	for i, v := range x {
		if v <= 0 {
			return 0, errNotPositive
		}
		for v != 1 {
			v /= 2
			s++
		}
		sums[i] = s
	}
	return s, nil
}

//gokernel:reduce
func Quotients(sums, x []int) (s int) {
	for i, v := range x {
		s += 1000 / v
		sums[i] = s
	}
	return s
}

//gokernel:reduce
func Exclusive(sums, x []int) (s int) {
	for i := range x {
		sums[i] = s
		s += x[i]
	}
	return s
}

//gokernel:reduce
func Evens(x []int) []int {
	n := 0
	for _, v := range x {
		if v%2 == 0 {
			x[n] = v
			n++
		}
	}
	return x[:n]
}

// Until uses its total where only the call can tell whether the loop was left.
//
//gokernel:reduce
func Until(x []int, limit int) int {
	s := 0
	for _, v := range x {
		s += v
		if s > limit {
			break
		}
	}
	if limit < 0 {
		return 0
	}
	return s
}

func Check(t *testing.T) {
	n := 30_000
	if testing.Short() {
		n = 1200
	}
	x := make([]int, n)
	for i := range x {
		x[i] = 1 + i*i%97
	}
	for _, limit := range []int{0, 20 * n, 100 * n} {
		at, reached, err := ExceedsKernel(t.Context(), x, limit)
		same.OK(t, err)
		wantAt, wantReached := Exceeds(x, limit)
		same.Bits(t, []int{at, reached}, []int{wantAt, wantReached})

		s, err := UntilKernel(t.Context(), x, limit)
		same.OK(t, err)
		same.Bits(t, s, Until(x, limit))
	}

	for _, bad := range []int{0, n / 3, n - 1} {
		x, got, want := slices.Clone(x), make([]int, n), make([]int, n)
		x[bad] = 0
		_, err := QuotientsKernel(t.Context(), got, x)
		same.Panic(t, err, func() { Quotients(want, x) })
		same.Bits(t, got[:bad], want[:bad])

		_, err = StepsKernel(t.Context(), got, x)
		_, wantErr := Steps(want, x)
		same.Bits(t, err == wantErr, true)
		same.Bits(t, got[:bad], want[:bad])
	}

	got, want := slices.Clone(x), slices.Clone(x)
	evens, err := EvensKernel(t.Context(), got)
	same.OK(t, err)
	same.Bits(t, []any{evens, got}, []any{Evens(want), want})

	s, err := ExclusiveKernel(t.Context(), got[1:], got[1:])
	same.OK(t, err)
	same.Bits(t, []any{s, got}, []any{Exclusive(want[1:], want[1:]), want})
}
