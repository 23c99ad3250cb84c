package gkbeam_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/transforms/filter"

	gkbeam "github.com/gokernel/gokernel/beam"
	"github.com/gokernel/gokernel/beam/internal/prismtest"
	"github.com/gokernel/gokernel/beam/internal/stubs"
	"github.com/gokernel/gokernel/internal/testenv"
)

var (
	invert = gkbeam.Each(stubs.InvertKernel)
	look   = gkbeam.EachWith(stubs.LookKernel)
	add    = gkbeam.Reduce(stubs.AddKernel)
	evens  = gkbeam.Batches(stubs.EvensKernel)
	counts = gkbeam.BatchesWith(count)
	spoils = gkbeam.Batches(spoil)
)

func spoil(_ context.Context, batch []int) ([]int, error) {
	clear(batch)
	return nil, errors.New("spoilt")
}

func count(_ context.Context, batch []int, weight int) ([]int, error) {
	return []int{weight * len(batch)}, nil
}

func init() {
	register.Function3x0(upTo)
	register.Function4x1(describe)
	register.Function2x1(pair)
	register.Function1x2(byRest)
	register.Function1x1(isEven)
	register.Function3x0(tableOfWindow)
	register.Function1x1(plainInvert)
	register.Function2x1(stubs.Add)
	register.Emitter2[beam.EventTime, int]()
	register.Emitter1[[]int]()
}

func TestMain(m *testing.M) { prismtest.Main(m) }

// upTo emits each number from 1 to n, at as many seconds.
func upTo(_ beam.EventTime, n int, emit func(beam.EventTime, int)) {
	for i := 1; i <= n; i++ {
		emit(beam.EventTime(i*1000), i)
	}
}

func numbers(s beam.Scope, n int) beam.PCollection { return beam.ParDo(s, upTo, beam.Create(s, n)) }

func describe(pane beam.PaneInfo, w beam.Window, t beam.EventTime, n int) string {
	return fmt.Sprint(n, " at ", t, " in ", w, " ", pane.Timing)
}

// described shows all that Beam knows of each element.
func described(s beam.Scope, c beam.PCollection) beam.PCollection {
	return beam.WindowInto(s, window.NewGlobalWindows(), beam.ParDo(s, describe, c))
}

func pair(k beam.X, v beam.Y) string { return fmt.Sprint(k, ": ", v) }
func byRest(n int) (int, int)        { return n % 3, n }
func plainInvert(n int) int          { return stubs.Invert(n) }

func tableOfWindow(_ beam.Window, n int, emit func([]int)) {
	if n%10 == 5 {
		emit([]int{n, -n})
	}
}

// everything holds each transform to the ordinary one, or to a known answer.
func everything(s beam.Scope, options ...gkbeam.Option) {
	options = append(options, gkbeam.BatchSize(7))
	all := numbers(s, 29)
	for _, windows := range []*window.Fn{window.NewGlobalWindows(), window.NewSlidingWindows(5*time.Second, 10*time.Second), window.NewSessions(time.Second)} {
		in := beam.WindowInto(s, windows, all)
		passert.Equals(s, described(s, invert.ParDo(s, in, options...)), described(s, beam.ParDo(s, plainInvert, in)))
	}

	tens := beam.WindowInto(s, window.NewFixedWindows(10*time.Second), all)
	passert.Equals(s, described(s, add.Combine(s, tens, options...)), described(s, beam.Combine(s, stubs.Add, tens)))
	passert.Equals(s, beam.ParDo(s, pair, add.CombinePerKey(s, beam.ParDo(s, byRest, all), options...)), "0: 135", "1: 145", "2: 155")
	passert.Equals(s, described(s, add.Combine(s, evens.ParDo(s, tens, options...))), described(s, add.Combine(s, filter.Include(s, tens, isEven))))

	var looked []int
	for n := 1; n <= 29; n++ {
		looked = append(looked, stubs.Look(n, []int{n/10*10 + 5, -n/10*10 - 5}))
	}
	passert.EqualsList(s, beam.WindowInto(s, window.NewGlobalWindows(), look.ParDo(s, tens, beam.ParDo(s, tableOfWindow, tens), options...)), looked)
	passert.Equals(s, described(s, counts.ParDo(s, tens, beam.Create(s, 100))), "900 at 9000 in [0:10000) unknown", "1000 at 19000 in [10000:20000) unknown", "1000 at 29000 in [20000:30000) unknown")

	out, failures := invert.ParDoWithFailures(s, beam.Create(s, 1, 0, 2, 4, 0), options...)
	const complaint = "0: gokernel: stubs.Invert: panic at stubs.go:9: runtime error: integer divide by zero"
	passert.Equals(s, out, 1000, 500, 250)
	passert.Equals(s, beam.ParDo(s, pair, failures), complaint, complaint)

	_, failures = spoils.ParDoWithFailures(s, beam.Create(s, 1, 2), options...)
	passert.Equals(s, beam.ParDo(s, pair, failures), "1: spoilt", "2: spoilt")
}

func isEven(n int) bool { return n%2 == 0 }

func run(t *testing.T, build func(beam.Scope)) (counters map[string]int64) {
	t.Helper()
	result, err := prismtest.Run(t, build)
	if err != nil {
		t.Fatal(err)
	}
	counters = map[string]int64{}
	for _, c := range result.Metrics().AllMetrics().Counters() {
		if c.Namespace() == "gokernel" {
			counters[c.Name()] += c.Result()
		}
	}
	return counters
}

func TestTransformsAgreeWithBeam(t *testing.T) {
	for _, device := range testenv.Devices(t) {
		if counters := run(t, func(s beam.Scope) { everything(s, gkbeam.Device(device)) }); counters["calls_on_"+device] == 0 || counters["total_ns"] == 0 {
			t.Errorf("on %s, the metrics are %v", device, counters)
		}
	}
}

func TestASeparateWorkerWithNoDevice(t *testing.T) {
	prismtest.Separately(t, "GOKERNEL_DEVICE=", "OCL_ICD_VENDORS="+t.TempDir(), "CUDA_VISIBLE_DEVICES=")
	t.Setenv("GOKERNEL_DEVICE", "no work may be done in this process")
	if counters := run(t, func(s beam.Scope) { everything(s) }); counters["calls"] == 0 || counters["calls_on_cpu"] != counters["calls"] {
		t.Errorf("the metrics are %v", counters)
	}
}

func TestSideDataIsSentOnce(t *testing.T) {
	for _, device := range slices.DeleteFunc(testenv.Devices(t), func(name string) bool { return name == "cpu" }) {
		const size = 8 * 20_000
		pipeline := func(s beam.Scope) {
			side := beam.Create(s, slices.Repeat([]int{len(device)}, size/8))
			for range 3 { // each has bundles of its own
				passert.Count(s, look.ParDo(s, numbers(s, 20), side, gkbeam.Device(device), gkbeam.BatchSize(5)), "outputs", 20)
			}
		}
		if c := run(t, pipeline); c["calls"] < 12 || c["bytes_in"] < size || c["bytes_in"] > size*5/4 {
			t.Errorf("on %s, the metrics are %v; the side data has %d bytes", device, c, size)
		}
	}
}

func TestWhatFailsABundle(t *testing.T) {
	for want, pipeline := range map[string]func(beam.Scope){
		"panic at stubs.go:9: runtime error: integer divide by zero": func(s beam.Scope) { invert.ParDo(s, beam.Create(s, 1, 0)) },
		"must have exactly one element":                              func(s beam.Scope) { counts.ParDo(s, numbers(s, 2), numbers(s, 2)) },
		"device cuda:99 is not available": func(s beam.Scope) {
			invert.ParDoWithFailures(s, numbers(s, 2), gkbeam.Device("cuda:99"))
		},
	} {
		if _, err := prismtest.Run(t, pipeline); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLiftingTooLateIsRefused(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "assign it to a package variable") {
			t.Errorf("got %s", got)
		}
	}()
	gkbeam.Each(stubs.InvertKernel)
}
