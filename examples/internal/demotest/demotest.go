// Package demotest is what the examples' benchmarks share.
package demotest

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/examples/internal/demo"
	"github.com/gokernel/gokernel/internal/testenv"
)

// AgainstCPU times whole calls after the first, copies included, on the CPU path
// and on each device. It fails if a device's result is not the CPU path's.
func AgainstCPU[T comparable](b *testing.B, job demo.Job[T]) {
	var onCPU float64
	var want []T
	for _, device := range slices.Compact(append([]string{"cpu"}, testenv.Devices(b)...)) {
		b.Run(device, func(b *testing.B) {
			got := make([]T, job.Size)
			call := func() {
				if err := job.Stub(gokernel.WithDevice(b.Context(), device), got); err != nil {
					b.Fatal(err)
				}
			}
			call()
			for b.Loop() {
				call()
			}
			seconds := b.Elapsed().Seconds() / float64(b.N)
			if device == "cpu" {
				onCPU, want = seconds, got
			}
			if want == nil {
				return // the CPU path was not selected
			}
			if err := job.Compare(got, want); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(onCPU/seconds, "×cpu")
		})
	}
}
