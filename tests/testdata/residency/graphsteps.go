// Pointer graphs stay on the device from one time step to the next, in loops that see them differently.
package graphsteps

import (
	"testing"

	"programs/same"
)

type Body struct {
	Name     string
	X, V     float64
	Partner  *Body
	Recorded []float64
}

//gokernel:parallel
func Orbit(bodies []*Body, steps int, swapAt int) {
	for step := range steps {
		//gokernel:parallel
		for _, b := range bodies {
			b.V += 0.01 * (b.Partner.X - b.X)
		}
		//gokernel:parallel
		for _, b := range bodies {
			b.X += b.V
			b.Recorded[step%len(b.Recorded)] = b.X
		}
		if step == swapAt {
			bodies[0].Partner, bodies[1].Partner = bodies[1].Partner, bodies[0].Partner
			bodies[2].X = bodies[3].V
		}
	}
}

//gokernel:parallel
func Relax(cur, next [][]float64, steps int) {
	for range steps {
		//gokernel:parallel
		for y := 1; y < len(cur)-1; y++ {
			for x := range cur[y] {
				next[y][x] = (cur[y-1][x] + cur[y+1][x]) / 2
			}
		}
		cur, next = next, cur
	}
}

func bodies(n int) []*Body {
	all := make([]*Body, n)
	for i := range all {
		all[i] = &Body{Name: "body", X: float64(i * i % 23), Recorded: make([]float64, 1+i%3)}
	}
	for i, b := range all {
		b.Partner = all[(i*7+3)%n]
	}
	return all
}

func plate(h, w int) [][]float64 {
	rows := make([][]float64, h)
	for y := range rows {
		for x := range w {
			rows[y] = append(rows[y], float64((x+y*y)%11))
		}
	}
	return rows
}

// steady fails unless many steps move no more than a few do, scalars aside.
func steady(t *testing.T, run func(steps int) (in, out int)) {
	t.Helper()
	const few, many, scalarsPerStep = 2, 12, 64
	in, out := run(few)
	if moreIn, moreOut := run(many); moreIn+moreOut > in+out+many*scalarsPerStep {
		t.Errorf("%d steps move %d and %d bytes, but %d move %d and %d", few, in, out, many, moreIn, moreOut)
	}
}

func Check(t *testing.T) {
	ctx := t.Context()
	for _, swapAt := range []int{-1, 0} {
		steady(t, func(steps int) (in, out int) {
			got, want := bodies(200), bodies(200)
			in, out = same.Moved(t, func() error { return OrbitKernel(ctx, got, steps, swapAt) })
			Orbit(want, steps, swapAt)
			same.Bits(t, got, want)
			return in, out
		})
	}
	steady(t, func(steps int) (in, out int) {
		got, want := [2][][]float64{plate(40, 30), plate(40, 30)}, [2][][]float64{plate(40, 30), plate(40, 30)}
		in, out = same.Moved(t, func() error { return RelaxKernel(ctx, got[0], got[1], steps) })
		Relax(want[0], want[1], steps)
		same.Bits(t, got, want)
		return in, out
	})
}
