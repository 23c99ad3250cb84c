package runtime

import (
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/bins"
)

// A Histogram is the CPU path of one of a loop's histograms, from package bins.
type Histogram interface {
	Start(*bins.Run)
	Merge()
}

// Histogram adds one of the loop's histograms.
func (l *Loop) Histogram(h Histogram) { l.histograms = append(l.histograms, h) }

// startHistograms readies the histograms for that many workers on the CPU.
func (e *execution) startHistograms(workers int) {
	if len(e.histograms) == 0 {
		return
	}
	run := &bins.Run{Workers: workers}
	for _, root := range e.roots {
		if root.Use&marshal.Write != 0 && root.Lo < root.Hi {
			run.Arrays = append(run.Arrays, bins.Array{Start: unsafe.Add(root.Ptr, root.Lo), Size: uintptr(root.Hi - root.Lo)})
		}
	}
	for _, h := range e.histograms {
		h.Start(run)
	}
}

// mergeHistograms makes the workers' updates visible, however the run has ended.
func (e *execution) mergeHistograms() error {
	if err := e.claimTallies(); err != nil {
		return err
	}
	for _, h := range e.histograms {
		h.Merge()
	}
	return nil
}
