// Without a profile, the CPU spares short loops most of its preparations. They give the
// same bits all the same, also through arguments that overlap, and allocate little.
//
// in order
package short

import (
	"os"
	"slices"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:parallel
func Add(dst, src []float32) {
	for i := range src {
		dst[i] += src[i]
	}
}

//gokernel:reduce
func Sum(sum *float32, x []float32, n int) {
	for i := range n {
		*sum += x[i]
	}
}

//gokernel:reduce
func Move(dst, src []float32) (sum float32) {
	for i := range src {
		dst[i] = src[i] / 3
		sum += src[i]
	}
	return sum
}

func Check(t *testing.T) {
	ctx := t.Context()
	results := func() (all [][]float32) {
		for _, n := range []int{2, 7, 1023, 1025, 5000} {
			x := make([]float32, n+3)
			for i := range x {
				x[i] = 1 / float32(i+1)
			}
			var sum, moved, shifted float32
			var err error
			same.OK(t, SumKernel(ctx, &sum, x, n))
			same.OK(t, SumKernel(ctx, &x[1], x, n))
			moved, err = MoveKernel(ctx, slices.Clone(x), x)
			same.OK(t, err)
			shifted, err = MoveKernel(ctx, x[1:], x[:n])
			same.OK(t, err)
			same.OK(t, AddKernel(ctx, x[2:], x[:n]))
			same.Panic(t, AddKernel(ctx, x[:1], x[1:]), func() { Add(make([]float32, 1), x) })
			same.Panic(t, SumKernel(ctx, &sum, x, n+4), func() { Sum(new(float32), x, n+4) })
			all = append(all, append(x, sum, moved, shifted))
		}
		return all
	}
	want := results()
	t.Setenv("GOKERNEL_PROFILE", "")
	same.Bits(t, results(), want)

	x, ctx := make([]float32, 8), gokernel.WithDevice(ctx, "cpu")
	if allocations := testing.AllocsPerRun(100, func() { _ = AddKernel(ctx, x, x) }); allocations > 8 && os.Getenv("GOKERNEL_CHECK") == "" {
		t.Errorf("a short call allocates %v times", allocations)
	}
}
