// Arguments that overlap so that only the iterations of a marked inner loop meet.
//
// in order
package inneroverlap

import (
	"slices"
	"testing"

	"programs/same"
)

const width = 300

//gokernel:parallel
func Totals(rows int, a, b []float64) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:reduce
		for j := range width {
			a[r] += float64(j)
			b[r]++
		}
	}
}

//gokernel:parallel
func Interest(rows int, a, b []float64) {
	//gokernel:parallel
	for r := range rows {
		a[r] = b[r] + 1
		//gokernel:reduce
		for j := range width {
			a[r] += b[r]/1024 + float64(j)
		}
	}
}

//gokernel:parallel
func Mirror(rows int, a, b []float64) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:parallel
		for j := range width {
			a[r*width+j] = b[r*width+width-1-j] + 1
		}
	}
}

//gokernel:parallel
func Bounded(rows int, a, b []float64) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:parallel
		for j := 0; j < width-int(b[r*width]); j++ {
			a[r*width+j] = 100
		}
	}
}

// Centre is fine in place, since each inner iteration writes only the element that it has read.
//
//gokernel:parallel
func Centre(rows int, a, b []float64) {
	//gokernel:parallel
	for r := range rows {
		from, to := b[r*width:(r+1)*width], a[r*width:(r+1)*width]
		sum := 0.0
		//gokernel:reduce
		for _, v := range from {
			sum += v
		}
		//gokernel:parallel
		for j, v := range from {
			to[j] = v - sum/width
		}
	}
}

//gokernel:parallel
func Thirds(rows int, a, b []float64) {
	//gokernel:parallel
	for r := range rows {
		sum := 0.0
		//gokernel:reduce
		for j := range width {
			if sum += b[r*width+j/3]; j%3 == 0 {
				a[r*width+j/3] = 100
			}
		}
		a[r*width] = sum
	}
}

// Turn is fine in place too, if the strides are equal: each inner iteration has a pair of its own.
//
//gokernel:parallel
func Turn(rows int, a, b []float64, aStride, bStride, pairs int) {
	//gokernel:parallel
	for r := range rows {
		scale := b[r*bStride]
		//gokernel:parallel
		for j := range pairs {
			x, y := b[r*bStride+2*j], b[r*bStride+2*j+1]
			a[r*aStride+2*j], a[r*aStride+2*j+1] = x-y*scale, x+y
		}
	}
}

func ramp(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i % 7)
	}
	return x
}

func Check(t *testing.T) {
	ctx := t.Context()
	for _, rows := range []int{1, 5} {
		inPlace := func(name string, plain func(int, []float64, []float64), stub func(x []float64) error) {
			t.Run(name, func(t *testing.T) {
				got := ramp(rows * width)
				want := slices.Clone(got)
				same.OK(t, stub(got))
				plain(rows, want, want)
				same.Bits(t, got, want)
			})
		}
		inPlace("Totals", Totals, func(x []float64) error { return TotalsKernel(ctx, rows, x, x) })
		inPlace("Interest", Interest, func(x []float64) error { return InterestKernel(ctx, rows, x, x) })
		inPlace("Mirror", Mirror, func(x []float64) error { return MirrorKernel(ctx, rows, x, x) })
		inPlace("Bounded", Bounded, func(x []float64) error { return BoundedKernel(ctx, rows, x, x) })
		inPlace("Thirds", Thirds, func(x []float64) error { return ThirdsKernel(ctx, rows, x, x) })
		inPlace("Centre", Centre, func(x []float64) error {
			same.Parallel(t, func() error { return CentreKernel(ctx, rows, x, x) })
			return nil
		})
	}

	got, want := ramp(5*width+1), ramp(5*width+1)
	same.OK(t, CentreKernel(ctx, 1, got[1:], got))
	Centre(1, want[1:], want)
	same.Bits(t, got, want)
	same.Parallel(t, func() error { return MirrorKernel(ctx, 2, got, got[2*width:]) })

	// The second start is just past what a row reads, and the others are within it.
	for _, start := range []int{0, 100, 1, 2, 99} {
		got, want := ramp(6*width), ramp(6*width)
		turn := func() error { return TurnKernel(ctx, 5, got[start:], got, width, width, 50) }
		if start%100 == 0 {
			same.Parallel(t, turn)
		} else {
			same.OK(t, turn())
		}
		Turn(5, want[start:], want, width, width, 50)
		same.Bits(t, got, want)
	}
}
