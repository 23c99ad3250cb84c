package runtime

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime/plan"
)

// claimingPlan is doublePlan for a stub that makes its own claims.
var claimingPlan = &plan.Func{Version: plan.Version2, Name: doublePlan.Name, Loops: doublePlan.Loops}

func TestClaimsCostNothingWhileNoDeviceHoldsAnything(t *testing.T) {
	x := ramp(4096)
	must(t, stub(on(t, "cpu"), claimingPlan, func(call *Call) {
		doubleLoop(call, Zeroed(call, make([]float32, len(x))), x, 0)
		allocations := testing.AllocsPerRun(10, func() {
			call.Claim(func(*Host) { t.Error("a claim was evaluated") })
			call.ClaimAll()
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	}))
}

func TestAClaimThatPanicsClaimsAll(t *testing.T) {
	newRig(t)
	x := ramp(4096)
	must(t, stub(on(t, "cuda"), claimingPlan, func(call *Call) {
		made := Private(call, make([]float32, len(x)))
		doubleLoop(call, made, x, 0)
		if call.ClaimAll(); made[9] != 0 {
			t.Error("private memory was fetched for unknown code")
		}
		if call.Claim(func(h *Host) { h.Reads(&x[len(made)]) }); made[9] != 2*x[9] {
			t.Errorf("got %v, want %v", made[9], 2*x[9])
		}
	}))
}

func TestRecyclingBoundsTheDevicesMemory(t *testing.T) {
	r := newRig(t)
	const n, steps = 1 << 14, 20
	cur := ramp(n)
	must(t, stub(on(t, "cuda"), claimingPlan, func(call *Call) {
		for range steps {
			next := Private(call, make([]float32, n))
			call.Recycle(1, next, cur)
			doubleLoop(call, next, cur, 0)
			if cur = next; r.Allocated > 5*4*n {
				t.Fatalf("%d bytes are allocated", r.Allocated)
			}
		}
		call.Returns(cur)
	}))
	if cur[2] != 3<<steps || r.BytesOut > 4*n+steps*statusBytes {
		t.Errorf("got %v after fetching %d bytes", cur[2], r.BytesOut)
	}
}

func TestEveryEndLeavesNothingBehind(t *testing.T) {
	lost := errors.New("the device is lost")
	for name, c := range map[string]struct {
		end      func(r *rig, cancel func())
		complete bool // the host gets the steps so far
	}{
		"cancellation":   {func(_ *rig, cancel func()) { cancel() }, true},
		"panic":          {func(*rig, func()) { panic("on the host") }, true},
		"device failure": {func(r *rig, _ func()) { r.Err = lost }, false},
	} {
		r, x := newRig(t), ramp(4096)
		must(t, double(on(t, "cuda"), x, x))
		before := r.Allocated
		ctx, cancel := context.WithCancel(on(t, "cuda"))
		var err error
		line := profiled(t, func() {
			err = stub(ctx, claimingPlan, func(call *Call) {
				defer call.ClaimAll()
				for step := 0; ; step++ {
					if doubleLoop(call, x, x, 0); step == 2 {
						c.end(r, cancel)
					}
				}
			})
		})[0]
		cancel()
		if err == nil || r.Allocated != before || strangers.Load() != 0 {
			t.Errorf("%s: error %v, %d bytes more are allocated, %d strangers", name, err, r.Allocated-before, strangers.Load())
		}
		if c.complete && (x[0] != 16 || line.BytesIn != 4*4096 || line.BytesOut != 4*4096) {
			t.Errorf("%s: got %v, profile %+v", name, x[0], line)
		}
	}
}

func TestBetween(t *testing.T) {
	x := []int{0, 1, 2, 3}
	for _, c := range []struct{ indexes, want []int }{
		{[]int{2, 1}, []int{1, 2}},
		{[]int{-5, 0}, []int{0}},
		{[]int{3, 1<<31 - 1, 2}, []int{2, 3}},
		{[]int{-2, -1}, nil},
		{[]int{4, 9}, nil},
	} {
		if got := Between(x, c.indexes...); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.indexes, got, c.want)
		}
	}
}
