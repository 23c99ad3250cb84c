// The body of a loop over a func is a func literal, and what it accumulates is speculated like any other text.
//
// in order
package yielded

import (
	"iter"
	"testing"

	"programs/same"
)

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range n {
			if !yield(k) {
				return
			}
		}
	}
}

// halving is recursive, so that the body is not inlined into the iteration.
func halving(n int) iter.Seq[int] {
	return func(yield func(int) bool) { halve(n, yield) }
}

func halve(n int, yield func(int) bool) bool { return n == 0 || halve(n/2, yield) && yield(n) }

//gokernel:reduce
func Inlined(x []*int) bool {
	ok := true
	for i := range x {
		for k := range upTo(i%3 + 1) {
			ok = ok && *x[i] > k
		}
	}
	return ok
}

//gokernel:reduce
func Called(x []*int) bool {
	ok := true
	for i := range x {
		for k := range halving(i + 1) {
			ok = ok && *x[i] > k
		}
	}
	return ok
}

func Check(t *testing.T) {
	x := make([]*int, 600)
	x[0] = new(int) // so the plain loop follows no other
	ok, err := InlinedKernel(t.Context(), x)
	same.OK(t, err)
	same.Bits(t, ok, Inlined(x))
	ok, err = CalledKernel(t.Context(), x)
	same.OK(t, err)
	same.Bits(t, ok, Called(x))

	*x[0] = 9
	_, err = InlinedKernel(t.Context(), x)
	same.Panic(t, err, func() { Inlined(x) })
	_, err = CalledKernel(t.Context(), x)
	same.Panic(t, err, func() { Called(x) })
}
