// Histograms beside a scan that chooses their bins and a filter, while another goroutine uses the bins that get no term.
package binsinorder

import (
	"sync"
	"testing"

	"programs/same"
)

type Segment struct {
	Sum, Visits int32
}

//gokernel:reduce
func Segments(x []int32, segments []Segment) (starts []int, n int) {
	for i, v := range x {
		if v%97 == 0 {
			n++
			starts = append(starts, i)
		}
		segments[2*n].Sum += v
	}
	return starts, n
}

func Check(t *testing.T) {
	x := make([]int32, 30_000)
	if testing.Short() {
		x = x[:600]
	}
	for i := range x {
		x[i] = int32(i * i % 1009)
	}
	got, want := make([]Segment, len(x)/10), make([]Segment, len(x)/10)
	visit := func(segments []Segment) {
		for range 100 {
			segments[0].Visits++
			segments[1].Sum++
		}
	}
	wantStarts, wantN := Segments(x, want)
	visit(want)

	var other sync.WaitGroup
	other.Go(func() { visit(got) })
	starts, n, err := SegmentsKernel(t.Context(), x, got)
	other.Wait()
	same.OK(t, err)
	same.Bits(t, []any{starts, n, got}, []any{wantStarts, wantN, want})
}
