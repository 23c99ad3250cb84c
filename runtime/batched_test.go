package runtime

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime/batch"
)

func TestABatchIsNotRunAgainAfterItsEffects(t *testing.T) {
	r := newRig(t)
	effects := ramp(8)
	want := []float32{2, 4, 6, 8, 10, 12, 14, 16}
	broken := errors.New("broken")
	outcomes := batch.Stub[float32, float32](func(ctx context.Context, items []float32) ([]float32, error) {
		return items, stub(ctx, doublePlan, func(call *Call) {
			doubleLoop(call, effects, effects, 0)
			call.check(broken)
		})
	}).Run(on(t, "cuda"), ramp(8))
	if !slices.Equal(effects, want) || len(r.launched) != 1 {
		t.Errorf("got %v after the launches %v, want %v", effects, r.launched, want)
	}
	for i, outcome := range outcomes {
		if !errors.Is(outcome.Err, broken) {
			t.Errorf("item %d: got %v", i, outcome.Err)
		}
	}
}

func TestABatchThatADeviceDeclinesIsHalved(t *testing.T) {
	r := newRig(t)
	outcomes := batch.Stub[float32, float32](func(ctx context.Context, items []float32) ([]float32, error) {
		if r.Err = nil; slices.Contains(items, 3) {
			r.Err = errors.New("refused")
		}
		doubled := make([]float32, len(items))
		return doubled, double(ctx, doubled, items)
	}).Run(on(t, "cuda"), ramp(8))
	for i, outcome := range outcomes {
		if failed := outcome.Err != nil; failed != (i == 2) || !failed && outcome.Value != float32(2*i+2) {
			t.Errorf("item %d: got %+v", i, outcome)
		}
	}
}
