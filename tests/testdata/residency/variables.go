// Host code reaches device data through variables that get their values in ways which are easy to overlook.
package variables

import (
	"context"
	"testing"

	"programs/same"
)

type Vec []int

var published Vec

func (v *Vec) swap(w *Vec) { *v, *w = *w, *v }
func (v *Vec) publish()    { published = *v }

func fill(w []int) int {
	for i := range w {
		w[i] = i + 1
	}
	return len(w)
}

//gokernel:parallel
func Grouped(x, y []int) int {
	var (
		old   = make([]int, len(x))
		alias = old
		n     = copy(alias, y)
		w     [64]int
		m     = fill(w[:])
	)
	for i := range n {
		x[i] = old[i] + w[i%m]
	}
	return 0
}

//gokernel:parallel
func Receivers(x, y []int) int {
	cur, next, out := Vec(x), make(Vec, len(x)), make(Vec, len(x))
	out.publish()
	for range 3 {
		//gokernel:parallel
		for i := range x {
			next[i] = cur[i] + 1
			out[i] = next[i]
		}
		next.swap(&cur)
	}
	return cur[5]
}

//gokernel:parallel
func Exit(x, y []int) int {
	for i := range y {
		y[i] *= 2
	}
	for i := range x {
		k := i
		if x[i] == 20 {
			x[i] = 0
			if k > 40 {
				k = 40
			}
			return y[k]
		}
	}
	return 0
}

func switched(a any, fallback []int) int {
	switch v := a.(type) {
	case []int:
		if len(v) == 0 {
			v = fallback
		}
		return v[3]
	}
	return 0
}

func each(n int, f func(int)) {
	for i := range n {
		f(i)
	}
}

func called(x []int) int {
	at := 0
	each(7, func(k int) { at = k })
	return x[at]
}

func take(x []int) int {
	defer func() { x[0] = 0 }()
	return x[0]
}

func recovered(divisor int) int {
	defer func() { _ = recover() }()
	_ = 1 / divisor
	return 9
}

// Helpers takes one way at a time, so that no other claim can hide a missing one.
//
//gokernel:parallel
func Helpers(x, y []int, way int) (r int) {
	own := make([]int, len(x))
	for range 2 {
		//gokernel:parallel
		for i := range x {
			x[i] += 3
			y[i] += 5
			own[i] += x[i]
		}
		switch way {
		case 0:
			r += switched(x, y)
		case 1:
			r += called(own)
		case 2:
			for t := range 3 {
				at := 0
				each(5+t, func(k int) { at = k })
				r += own[at]
			}
		case 3:
			r += take(x) + take(y)
		case 4:
			r += x[recovered(0)]
		case 5:
			for i := 5; i < func() int { i -= 5; return 3 }(); i++ {
				r += x[i]
				break
			}
		}
	}
	return r
}

func compare(t *testing.T, plain func(x, y []int) int, stub func(context.Context, []int, []int) (int, error)) {
	t.Helper()
	got, want := make([]int, 256), make([]int, 256)
	fill(got)
	fill(want)
	r, err := stub(t.Context(), got[:128], got[128:])
	same.OK(t, err)
	got = append(got, published...)
	same.Bits(t, r, plain(want[:128], want[128:]))
	same.Bits(t, got, append(want, published...))
}

func Check(t *testing.T) {
	compare(t, Grouped, GroupedKernel)
	compare(t, Receivers, ReceiversKernel)
	compare(t, Exit, ExitKernel)
	for way := range 6 {
		compare(t, func(x, y []int) int { return Helpers(x, y, way) },
			func(ctx context.Context, x, y []int) (int, error) { return HelpersKernel(ctx, x, y, way) })
	}
}
