// What Go does in a loop's header for each iteration, besides counting.
package headers // in order

import (
	"sync/atomic"
	"testing"

	"programs/same"
)

const n = 3000

func set(p *[4]int, j, v int) { p[j] = v }

//gokernel:parallel dims=2
func Reverse(x [][4]int) {
	for i, v := range x {
		for j := range 4 {
			set(&x[i], 3-j, v[j])
		}
	}
}

//gokernel:parallel dims=2
func Drain(x [][]int, out []int) {
	for i, row := range x {
		for j := range 4 {
			if out[i*4+j] = row[j]; j == 0 {
				x[i] = nil
			}
		}
	}
}

//gokernel:parallel dims=2
func Spread(p *[8]int, out []int, w int) {
	for i,// Go reports the next line
	v := range p {
		for j := range w {
			out[i*w+j] = v
		}
	}
}

//gokernel:parallel
func Point(p []*int) {
	for i, j := 0, 5; i < len(p); i++ {
		p[i] = &j
	}
}

func note(p *int, i int) *int { *p += i; return p }

//gokernel:parallel unchecked
func Carry(p []*int) {
	for i, j := 0, 5; i < len(p); i++ {
		p[i] = note(&j, i)
	}
}

type gauge struct{ calls atomic.Int64 }

func (g *gauge) width() int { g.calls.Add(1); return 3 }

//gokernel:parallel
func Measure(g *gauge, out []int) {
	//gokernel:parallel
	for i := 0; i < g.width(); i++ {
		out[i] = i
	}
	//gokernel:parallel dims=2
	for i := range n {
		for j := range g.width() {
			out[i*3+j] += j
		}
	}
	//gokernel:parallel
	for i := range n {
		//gokernel:parallel
		for j := 0; j < g.width(); j++ {
			out[i*3+j] += i
		}
	}
}

// both runs a stub and its function on fresh arguments.
func both[A, B any](t *testing.T, fresh func() (A, B), stub func(A, B) error, plain func(A, B)) {
	t.Helper()
	a, b := fresh()
	wantA, wantB := fresh()
	same.OK(t, stub(a, b))
	plain(wantA, wantB)
	same.Bits(t, []any{a, b}, []any{wantA, wantB})
}

func Check(t *testing.T) {
	ctx := t.Context()
	both(t, func() (x [][4]int, _ int) {
		for i := range n {
			x = append(x, [4]int{i, 2, 3, 4})
		}
		return x, 0
	}, func(x [][4]int, _ int) error { return ReverseKernel(ctx, x) }, func(x [][4]int, _ int) { Reverse(x) })

	both(t, func() (x [][]int, _ []int) {
		for i := range n {
			x = append(x, []int{i, 2, 3, 4})
		}
		return x, make([]int, 4*n)
	}, func(x [][]int, out []int) error { return DrainKernel(ctx, x, out) }, Drain)

	for w := range 2 {
		out := make([]int, 8)
		same.Panic(t, SpreadKernel(ctx, nil, out, w), func() { Spread(nil, out, w) })
	}

	both(t, func() (_, _ []*int) { return make([]*int, n), make([]*int, n) },
		func(p, q []*int) error { same.OK(t, PointKernel(ctx, p)); return CarryKernel(ctx, q) },
		func(p, q []*int) { Point(p); Carry(q) })

	both(t, func() (*gauge, []int) { return new(gauge), make([]int, 3*n) },
		func(g *gauge, out []int) error { return MeasureKernel(ctx, g, out) }, Measure)
}
