package runtime

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	goruntime "runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

func ramp(n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(i + 1)
	}
	return x
}

// randomGather has terms whose sum depends on their grouping.
func randomGather(n int) (table []float32, keys []int32) {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	table, keys = make([]float32, 1000), make([]int32, n)
	for i := range table {
		table[i] = float32(r.NormFloat64() * math.Exp(3*r.NormFloat64()))
	}
	for i := range keys {
		keys[i] = r.Int32N(1000)
	}
	return table, keys
}

func treeSum(start float32, table []float32, keys []int32) float32 {
	if len(keys) == 0 {
		return start
	}
	terms := make([]float32, len(keys))
	for i, k := range keys {
		terms[i] = table[k]
	}
	return start + balanced(terms, add)
}

func TestSumsHaveTheFixedGrouping(t *testing.T) {
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(0))
	forDevices(t, func(t *testing.T, ctx context.Context) {
		for run, n := range []int{0, 1, 2, 3, 4, 5, 7, 1023, 1024, 1025, 1029, 8193, 40_001, 100_003} {
			goruntime.GOMAXPROCS(1 + run%5)
			table, keys := randomGather(n)
			sum := float32(0.3)
			must(t, gather(ctx, &sum, table, keys))
			if want := treeSum(0.3, table, keys); sum != want {
				t.Errorf("%d terms: got %v, want %v", n, sum, want)
			}
		}
	})
}

func TestSumsKeepTheirGroupingAcrossBatches(t *testing.T) {
	newRig(t)
	table, keys := randomGather(batchTiles*tileOf(&gatherPlan.Loops[0].General) + 2001)
	var sum float32
	must(t, gather(on(t, "cuda"), &sum, table, keys))
	if want := treeSum(0, table, keys); sum != want {
		t.Errorf("got %v, want %v", sum, want)
	}
}

// TestEverySchedule has partial results spell out their own grouping.
func TestEverySchedule(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	bracket := func(a, b string) string { return "(" + a + " " + b + ")" }
	for run := range 300 {
		s := schedule{iterations: 1 + r.IntN(600), block: 1 << r.IntN(11), workers: 1 + r.IntN(5)}
		if run < 6 {
			s.iterations, s.block = 2*blocksPerRound+run, 1
		}
		exact, serial, combine := run%2 == 0, run%3 == 0, bracket
		if exact {
			combine = func(a, b string) string { return a + b }
		}
		got, terms := "start", make([]string, s.iterations)
		w := newReduction(reductionOf(&got, func(string) string { return "" }, combine, func(b *Block[string]) {
			for k := b.Lo; k < b.Hi; k++ {
				terms[k] += fmt.Sprint(k % 10)
				b.Terms[min(k-b.Lo, len(b.Terms)-1)] += terms[k]
			}
		}))
		if run%5 == 0 {
			w.Eight = nil
		}
		runAll := w.spread
		if serial {
			runAll = w.serial
		}
		if f, err := runAll(t.Context(), s, exact); f != nil || err != nil {
			t.Fatal(f, err)
		}
		w.store()
		if got != combine("start", balanced(terms, combine)) || slices.ContainsFunc(terms, func(s string) bool { return len(s) != 1 }) {
			t.Fatalf("%+v, exact %v, serial %v: got %s", s, exact, serial, got)
		}
		w.recycle() // so that the next run has used workers
	}
}

func TestTheLowestPanicWins(t *testing.T) {
	forDevices(t, func(t *testing.T, ctx context.Context) {
		for _, first := range []int{0, 1, 3, 4, 1021, 1024, 8191, 8192, 30_000, 40_002} {
			table, keys := randomGather(40_003)
			want := treeSum(5, table, keys[:first])
			for i := first; i < len(keys); i += 7 {
				keys[i] = -int32(i) - 1
			}
			sum := float32(5)
			err := gather(ctx, &sum, table, keys)
			wantError(t, err, fmt.Sprintf("index out of range [%d]", -first-1))
			if _, ok := errors.AsType[goruntime.Error](err); !ok || sum != want {
				t.Errorf("failing at %d: got %v and %#v, want %v and a runtime.Error", first, sum, err, want)
			}
			must(t, gather(ctx, &sum, table, keys[:first]))
		}
	})
}

func TestNestsAndTheirCounters(t *testing.T) {
	forDevices(t, func(t *testing.T, ctx context.Context) {
		for _, c := range [][3]int{{0, 5, 0}, {3, 0, 0}, {1, 1, 1}, {70, 33, 3000}, {70, 33, 1000}, {70, 33, 33}, {4, 4, 0}} {
			got, want := make([]int, c[2]), make([]int, c[2])
			i, j, err := number(ctx, got, c[0], c[1])
			wantI, wantJ, wantErr := number(on(t, "seq"), want, c[0], c[1])
			if i != wantI || j != wantJ || fmt.Sprint(errors.Unwrap(err)) != fmt.Sprint(errors.Unwrap(wantErr)) || !slices.Equal(got, want) {
				t.Errorf("%v: got %d, %d, %v; want %d, %d, %v", c, i, j, err, wantI, wantJ, wantErr)
			}
		}
	})
}

func TestOverlapRunsInOrder(t *testing.T) {
	forDevices(t, func(t *testing.T, ctx context.Context) {
		const n = 20_000
		for _, c := range []struct {
			dst, src int
			inOrder  bool
		}{{0, 0, false}, {1, 0, true}, {0, 1, true}, {n - 1, 0, true}, {n, 0, false}} {
			got, want := ramp(2*n), ramp(2*n)
			line := profiled(t, func() { must(t, double(ctx, got[c.dst:], got[c.src:][:n])) })[0]
			must(t, double(on(t, "seq"), want[c.dst:], want[c.src:][:n]))
			if !slices.Equal(got, want) || len(line.InOrder) > 0 != c.inOrder {
				t.Errorf("%+v: equal %v, profile %+v", c, slices.Equal(got, want), line)
			}
		}

		table := ramp(3)
		line := profiled(t, func() { must(t, gather(ctx, &table[1], table, []int32{1, 1, 0})) })[0]
		if table[1] != 9 || len(line.InOrder) != 1 {
			t.Errorf("an accumulator in the table: got %v, profile %+v", table, line)
		}
	})
}

func TestReasonsToRunInOrder(t *testing.T) {
	var x []float32
	var a, b float32
	describe := func(targets ...any) func(*Loop) {
		return func(l *Loop) {
			Range(l, 2)
			l.Bind(&x, &x)
			r := reductionOf(&a, func(float32) float32 { return 0 }, add, func(*Block[float32]) {})
			r.Targets = targets
			Reduce(l, r)
		}
	}
	// This one writes x's header, which it also reads under another name.
	selfWriting := doublePlan.Loops[0]
	selfWriting.Regions = []plan.Region{{Input: 0, Target: selfWriting.Regions[0].Target}}
	selfWriting.Regions[0].Target.Kind = marshal.Pointer
	vouched := selfWriting
	vouched.Inputs, vouched.Bounds, vouched.Guards = selfWriting.Inputs[:3], nil, nil
	unchecked := selfWriting
	unchecked.Unchecked = true

	for _, c := range []struct {
		loop     plan.Loop
		describe func(*Loop)
		want     string
	}{
		{doublePlan.Loops[0], describe(&a, &b), ""},
		{doublePlan.Loops[0], describe(&a, &a), "an accumulator overlaps other memory that the loop uses"},
		{doublePlan.Loops[0], describe(&x), "an accumulator overlaps other memory that the loop uses"},
		{selfWriting, describe(), "a write overlaps a value that every iteration reads"},
		{vouched, describe(), ""},
		{unchecked, describe(), "a write overlaps a value that every iteration reads"},
		{unchecked, func(l *Loop) { Up(l, 0, Less, 5, 0) }, "the counter wraps or its step is zero"},
		{unchecked, func(l *Loop) { Range(l, int(x[0])) }, "the loop's bounds or accumulators cannot be evaluated beforehand"},
		{unchecked, func(l *Loop) { Range(l, math.MaxInt); describe()(l) }, "the iterations are too many to number"},
	} {
		var ran bool
		line := profiled(t, func() {
			must(t, stub(on(t, "cpu"), &plan.Func{Loops: []plan.Loop{c.loop}}, func(call *Call) {
				for range 2 {
					ran = call.Loop(0, c.describe)
				}
			}))
		})[0]
		if ran != (c.want == "") || !ran && !reflect.DeepEqual(line.InOrder, []gokernel.Placement{{Reason: c.want, Times: 2}}) {
			t.Errorf("ran %v with the profile %+v, want the reason %q", ran, line, c.want)
		}
	}
}

func TestSpeculatedPanicsCountOnlyIfReached(t *testing.T) {
	forDevices(t, func(t *testing.T, ctx context.Context) {
		const n, negative, outside = 20_000, 1, 2
		table := []float32{1, -1}
		for _, c := range [][2]int{{5, 19_000}, {19_000, 5}, {9000, 9001}, {n, 9001}, {7, n}} {
			keys := make([]int32, n+1)
			keys[c[0]], keys[c[1]] = negative, outside
			for _, got := range [][]float32{nil, make([]float32, n)} {
				want := slices.Clone(got)
				wantOK, wantErr := all(on(t, "seq"), table, keys[:n], want)
				ok, err := all(ctx, table, keys[:n], got)
				if ok != wantOK || fmt.Sprint(errors.Unwrap(err)) != fmt.Sprint(errors.Unwrap(wantErr)) || !slices.Equal(got, want) {
					t.Errorf("%v: got %v, %v; want %v, %v", c, ok, err, wantOK, wantErr)
				}
			}
		}
	})
}

func TestOnlyThePlainLoopsCombinerPanicCounts(t *testing.T) {
	f := &plan.Func{Loops: []plan.Loop{{General: plan.Kernel{Heavy: true}, Fold: plan.Kernel{Name: "fold", Fails: true, Speculates: true}}}}
	checkedAdd := func(a, b int) int {
		if a+b < 0 {
			panic("overdrawn")
		}
		return a + b
	}
	for _, c := range []struct {
		terms   []int
		want    int
		inOrder bool
	}{{[]int{1, 2, 3, 4}, 20, false}, {[]int{1, 2, -3, -4}, 6, true}, {[]int{1, 2, -30, 4}, 13, true}} {
		balance, ran := 10, false
		err := stub(on(t, "cpu"), f, func(call *Call) {
			if ran = call.Loop(0, func(l *Loop) {
				Range(l, len(c.terms))
				Reduce(l, reductionOf(&balance, func(int) int { return 0 }, checkedAdd, func(b *Block[int]) { copy(b.Terms, c.terms[b.Lo:]) }))
			}); !ran {
				for _, term := range c.terms {
					balance = checkedAdd(balance, term)
				}
			}
		})
		if balance != c.want || ran == c.inOrder || (err != nil) != (c.terms[2] == -30) {
			t.Errorf("%v: got %d, %v; ran %v", c.terms, balance, err, ran)
		}
	}
}

func TestConcurrentCallsKeepToThemselves(t *testing.T) {
	forDevices(t, func(t *testing.T, ctx context.Context) {
		var callers sync.WaitGroup
		for caller := range 12 {
			callers.Go(func() {
				table, keys := randomGather(2000 + caller)
				want := treeSum(0, table, keys)
				if caller%3 == 0 {
					keys = append(keys, -1)
				}
				for range 5 {
					var sum float32
					_, panicked := errors.AsType[*gokernel.PanicError](gather(ctx, &sum, table, keys))
					if sum != want || panicked != (caller%3 == 0) {
						t.Errorf("caller %d: got %v (panicked %v), want %v", caller, sum, panicked, want)
					}
				}
			})
		}
		callers.Wait()
	})
}

// BenchmarkSum compares the fixed grouping with the plain loop. Run it with -cpu 1.
func BenchmarkSum(b *testing.B) {
	x, f := ramp(1<<20), &plan.Func{Loops: []plan.Loop{{Fold: plan.Kernel{Name: "fold"}}}}
	var total float32
	b.Run("plain", func(b *testing.B) {
		for range b.N {
			var sum float32
			for _, v := range x {
				sum += v * v
			}
			total = sum
		}
	})
	r := reductionOf(&total, func(float32) float32 { return negativeZero }, add, func(b *Block[float32]) {
		terms := b.Terms
		for k, v := range x[b.Lo:b.Hi][:len(terms)] {
			terms[k] += v * v
		}
	})
	r.Pair = func(terms []float32) {
		for k := range len(terms) / 2 {
			terms[k] = terms[2*k] + terms[2*k+1]
		}
	}
	r.Eight = func(terms []float32) {
		for k := range len(terms) / 8 {
			t := (*[8]float32)(terms[8*k:])
			terms[k] = t[0] + t[1] + (t[2] + t[3]) + (t[4] + t[5] + (t[6] + t[7]))
		}
	}
	b.Run("tree", func(b *testing.B) {
		for ctx := on(b, "cpu"); b.Loop(); {
			must(b, stub(ctx, f, func(call *Call) { call.Loop(0, func(l *Loop) { Range(l, len(x)); Reduce(l, r) }) }))
		}
	})
}
