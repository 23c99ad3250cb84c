// Custom accumulations that are associative and no more: products of 2x2 integer matrices in both loop
// directions, a method with no identity under a condition, and the each option for reduce.
package combiners

import (
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Mat [2][2]uint64

//gokernel:reduce each
func Mul(a, b Mat) Mat {
	return Mat{
		{a[0][0]*b[0][0] + a[0][1]*b[1][0], a[0][0]*b[0][1] + a[0][1]*b[1][1]},
		{a[1][0]*b[0][0] + a[1][1]*b[1][0], a[1][0]*b[0][1] + a[1][1]*b[1][1]},
	}
}

// term has determinant -1, so products of terms never decay to zero.
func term(v int32) Mat { return Mat{{uint64(v), 1}, {1, 0}} }

//gokernel:reduce
func Backwards(x []int32, acc Mat) Mat {
	for i := len(x) - 1; i >= 0; i-- {
		acc = Mul(acc, term(x[i]))
	}
	return acc
}

// A Run describes a stretch of at least one value; no Run stands for an empty stretch.
type Run struct {
	First, Last int32
	Rises       int
}

func (a Run) Merge(b Run) Run {
	joined := Run{a.First, b.Last, a.Rises + b.Rises}
	if a.Last < b.First {
		joined.Rises++
	}
	return joined
}

//gokernel:reduce
func Rises(x []int32, every int32, run Run) (Run, Mat) {
	product := Mat{{2, 3}, {5, 8}}
	for _, v := range x {
		if v%every == 0 {
			run = run.Merge(Run{v, v, 0})
		}
		product = Mul(product, term(v))
	}
	return run, product
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(25, 26))
	start := Mat{{3, 7}, {2, 5}}
	for _, n := range []int{0, 1, 2, 3, 63, 257, 4097, 90_001} {
		x, terms, want := make([]int32, n), make([]Mat, n), start
		for i := range x {
			x[i] = r.Int32N(1_000_000) + 1
			terms[i] = term(x[i])
			want = Mul(want, terms[i])
		}
		got, err := MulKernel(t.Context(), start, terms)
		same.OK(t, err)
		same.Bits(t, got, want)

		got, err = BackwardsKernel(t.Context(), x, start)
		same.OK(t, err)
		same.Bits(t, got, Backwards(x, start))

		for _, every := range []int32{1, 3, 5000, 2_000_000} {
			wantRun, wantProduct := Rises(x, every, Run{-4, 500_000, 11})
			run, product, err := RisesKernel(t.Context(), x, every, Run{-4, 500_000, 11})
			same.OK(t, err)
			same.Bits(t, run, wantRun)
			same.Bits(t, product, wantProduct)
		}
	}
}
