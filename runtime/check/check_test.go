package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/plan"
)

func halve(x []float64) { x[0] /= 2 }

// A fault is what a made-up device does besides halve. The first run on it is the user's call.
type fault struct {
	conduct plan.Conduct
	spoil   func(x []float64, run int)
	left    bool // an iteration leaves the loop
	repeats bool // the loop runs twice
	terms   int  // if set, the loop has so many iterations, and the data is all small

	err, remark string
}

func (f fault) stub() func(context.Context, []float64) error {
	run := 0
	return func(ctx context.Context, x []float64) error {
		w := WatchOf(ctx)
		device, _ := choice.Of(ctx)
		onDevice := device.Kind == choice.CUDA
		if halve(x); onDevice {
			run++
			f.spoil(x, run)
		}
		w.Ran(0, max(len(x), f.terms), onDevice, f.left)
		if f.repeats {
			w.Ran(0, len(x), onDevice, false)
		}
		w.Ended(nil, nil)
		return nil
	}
}

func TestVerdicts(t *testing.T) {
	t.Setenv(setting, "1")
	defer func() { remarks = os.Stderr }()
	add := func(i int, v float64) func([]float64, int) { return func(x []float64, _ int) { x[i] += v } }
	const ulp = 0x1p-52
	for name, f := range map[string]fault{
		"right":                  {spoil: add(0, 0)},
		"one ulp":                {spoil: add(0, ulp), err: "x[0] is 1.0000000000000002 after the stub, but 1 after the plain function"},
		"one ulp in a sum":       {conduct: plan.Conduct{Regroups: true}, spoil: add(0, ulp), err: "grouped as the stub's"},
		"one ulp after Exp":      {conduct: plan.Conduct{Approximates: true}, spoil: add(0, ulp)},
		"much after Exp":         {conduct: plan.Conduct{Approximates: true}, spoil: add(0, 1e-3), err: "x[0] is 1.001"},
		"much after a branch":    {conduct: plan.Conduct{Approximates: true, Decides: true}, spoil: add(0, 1e-3), remark: "x[0] is 1.001"},
		"much after many steps":  {conduct: plan.Conduct{FastMath: true}, repeats: true, spoil: add(0, 1e-3), remark: "x[0] is 1.001"},
		"terms that cancel":      {conduct: plan.Conduct{Scatters: true}, spoil: add(0, 1e-3)},
		"larger terms than data": {conduct: plan.Conduct{Scatters: true, Single: true}, terms: 1000, spoil: add(0, 0.1), remark: "large terms cancel"},
		"much in a histogram":    {conduct: plan.Conduct{Scatters: true}, spoil: add(0, 1), err: "x[0] is 2"},
		"a stray write":          {spoil: add(1, 1), err: "x[1] is 4 after the stub, but 3"},
		"another goroutine":      {spoil: func(x []float64, run int) { x[1] += float64(2 - run) }},
		"a later iteration":      {left: true, spoil: add(1, 1)},
		"an earlier iteration":   {left: true, spoil: add(0, 1), err: "x[0] is 2"},
		"entangled with a later": {conduct: plan.Conduct{Entangled: true}, left: true, spoil: add(0, 1), remark: "after one had left"},
		"unspecified":            {conduct: plan.Conduct{Unspecified: "of the clock"}, spoil: add(0, 1), remark: "because of the clock"},
		"an obstacle":            {conduct: plan.Conduct{Obstacle: "it prints"}, spoil: add(0, 1), remark: "cannot decide: it prints"},
	} {
		said := new(strings.Builder)
		remarks, f.conduct.Params = said, []string{"x"}
		x := []float64{2, 3, 1e13}
		if f.terms > 0 {
			x = x[:2]
		}
		err := Wrap(f.stub(), halve, &f.conduct)(choice.With(t.Context(), choice.CUDA), x)
		if (err == nil) != (f.err == "") || !strings.Contains(fmt.Sprint(err), f.err) {
			t.Errorf("%s: got the error %v, want %q", name, err, f.err)
		}
		if (said.Len() == 0) != (f.remark == "") || !strings.Contains(said.String(), f.remark) {
			t.Errorf("%s: got the remark %q, want %q", name, said, f.remark)
		}
	}
}

func TestACallThatFailsIsNotRepeated(t *testing.T) {
	t.Setenv(setting, "1")
	missing := errors.New("no such device")
	stub := func(context.Context) error { return missing }
	if err := Wrap(stub, func() { t.Error("the plain function ran") }, new(plan.Conduct))(t.Context()); err != missing {
		t.Errorf("got %v", err)
	}
}

func TestAChangedSignature(t *testing.T) {
	t.Setenv(setting, "1")
	stub := func(context.Context, []float32) error { return nil }
	if err := Wrap(stub, halve, &plan.Conduct{Params: []string{"x"}})(t.Context(), nil); !strings.Contains(fmt.Sprint(err), "signature has changed") {
		t.Errorf("got %v", err)
	}
}

func TestOffAllocatesNothing(t *testing.T) {
	t.Setenv(setting, "")
	ctx := t.Context()
	if n := testing.AllocsPerRun(10, func() {
		if Wanted(ctx) || Keep() != nil {
			t.Error("the check is on")
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
