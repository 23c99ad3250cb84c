package runtime_test

import (
	"context"
	"slices"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/testdata/version4"
)

func TestFilesOfVersion4StillRun(t *testing.T) {
	for _, device := range append(testenv.Devices(t), "auto", "seq") {
		t.Run(device, func(t *testing.T) {
			ctx := gokernel.WithDevice(t.Context(), device)
			for _, n := range []int{7, 20003} {
				runVersion4(ctx, t, n)
				overlapVersion4(ctx, t, n)
			}
			got, want := scrambled[uint8](3<<20, 256), scrambled[uint8](3<<20, 256)
			version4.Brighten(want, 5)
			if err := version4.BrightenKernel(ctx, got, 5); err != nil || !slices.Equal(got, want) {
				t.Errorf("Brighten differs, with the error %v", err)
			}
		})
	}
}

func runVersion4(ctx context.Context, t *testing.T, n int) {
	var runners []version4.Runner
	for _, pace := range scrambled[int](n, 1000) {
		runners = append(runners, version4.Runner{Pace: pace})
	}
	if got, err := version4.FastestKernel(ctx, runners); err != nil || got != version4.Fastest(runners) {
		t.Errorf("Fastest of %d: got %v, %v", n, got, err)
	}

	addresses := make([]uintptr, n)
	err := version4.AddressesKernel(ctx, addresses)
	got := slices.Clone(addresses)
	if version4.Addresses(addresses); err != nil || !slices.Equal(got, addresses) {
		t.Errorf("Addresses of %d differs, with the error %v", n, err)
	}
}

// overlapVersion4 makes calls whose accesses are apart, and calls in which they meet.
func overlapVersion4(ctx context.Context, t *testing.T, n int) {
	const width = 4
	for _, hop := range []int{width, 1} {
		got, want, frames := make([]int, n*width), make([]int, n*width), scrambled[int](n, 99)
		version4.Overlay([][]int{want}, frames, hop, width)
		if err := version4.OverlayKernel(ctx, [][]int{got}, frames, hop, width); err != nil || !slices.Equal(got, want) {
			t.Errorf("Overlay of %d by %d differs, with the error %v", n, hop, err)
		}
	}
	for _, shift := range []int{n, 1} {
		got, want := scrambled[int32](4*n, 99), scrambled[int32](4*n, 99)
		version4.Increment(want[shift:], want, 2, n, 2*n)
		if err := version4.IncrementKernel(ctx, got[shift:], got, 2, n, 2*n); err != nil || !slices.Equal(got, want) {
			t.Errorf("Increment of %d, shifted by %d, differs, with the error %v", n, shift, err)
		}
	}
}
