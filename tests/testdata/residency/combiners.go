// Combiners run on the host too, and see there what earlier loops have left on a device. Nothing else is fetched for them.
//
// in order
package combiners

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

const n = 5000

type Point struct{ D, Visits int }

//gokernel:reduce each
func Closer(a, b *Point) *Point {
	if b.D < a.D {
		return b
	}
	return a
}

var scores [n]int

func better(a, b int) int {
	if scores[b] > scores[a] {
		return b
	}
	return a
}

type Window struct{ of []int }

func (w Window) Higher(v Window) Window {
	if v.of[0] > w.of[0] {
		return v
	}
	return w
}

// Each loop is the first to need what its combiner reads.
//
//gokernel:reduce
func Choose(points []*Point, x, y []int) (nearest *Point, best, least int, high Window) {
	lesser := func(a, b int) int {
		if x[b] < x[a] {
			return b
		}
		return a
	}
	for i, p := range points {
		p.D, scores[i], x[i], y[i] = 2000-i%1009, i%1013, -(i % 997), i%991
	}
	nearest, high = points[0], Window{y[:1]}
	for _, p := range points {
		nearest = Closer(nearest, p)
	}
	for i := range scores {
		best = better(best, i)
	}
	for i := range x {
		least = lesser(least, i)
	}
	for i := range y {
		high = high.Higher(Window{y[i : i+1]})
	}
	return nearest, best, least, high
}

func (p *Point) Absorb(q *Point) *Point {
	p.D += q.D
	p.Visits += q.Visits
	return p
}

//gokernel:reduce
func Tally(total *Point) *Point {
	for i := range n {
		total = total.Absorb(&Point{i, 1})
	}
	return total
}

func add(a, b int) int { return a + b }

//gokernel:reduce
func Fold(op func(a, b int) int) (sum int) {
	for i := range n {
		sum = op(sum, i)
	}
	return sum
}

//gokernel:parallel
func Move(points []*Point, bystanders []int) {
	for i, p := range points {
		p.D += 2000 - i%1009 + p.Visits
		bystanders[i] = i
	}
}

func fresh() (points []*Point) {
	for range n {
		points = append(points, new(Point))
	}
	return points
}

func Check(t *testing.T) {
	ctx, got, want := t.Context(), fresh(), fresh()
	nearest, best, least, high, err := ChooseKernel(ctx, got, make([]int, n), make([]int, n))
	same.OK(t, err)
	wantNearest, wantBest, wantLeast, wantHigh := Choose(want, make([]int, n), make([]int, n))
	same.Bits(t, []any{slices.Index(got, nearest), best, least, high}, []any{slices.Index(want, wantNearest), wantBest, wantLeast, wantHigh})

	got, want = fresh(), fresh()
	bystanders := make([]int, n)
	kept := gokernel.Keep(got, bystanders)
	same.OK(t, MoveKernel(ctx, got, bystanders))
	untouched := bystanders[n-1]
	nearest, err = CloserKernel(ctx, got[0], got)
	same.OK(t, err)
	same.OK(t, MoveKernel(ctx, got, bystanders))
	_, err = TallyKernel(ctx, got[7])
	same.OK(t, err)
	sum, err := FoldKernel(ctx, add)
	same.OK(t, err)
	same.Bits(t, []int{sum, bystanders[n-1]}, []int{Fold(add), untouched})
	same.OK(t, MoveKernel(ctx, got, bystanders))
	same.OK(t, kept.Close())

	Move(want, bystanders)
	wantNearest = want[0]
	for _, p := range want {
		wantNearest = Closer(wantNearest, p)
	}
	Move(want, bystanders)
	Tally(want[7])
	Move(want, bystanders)
	same.Bits(t, []any{slices.Index(got, nearest), got}, []any{slices.Index(want, wantNearest), want})
}
