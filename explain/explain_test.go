package explain

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/internal/testmodule"
	"github.com/gokernel/gokernel/runtime/placement"
)

// devices have rates that make times easy to work out: only bytes count, and seq moves one in a nanosecond.
func devices() []Device {
	rates := func(launch time.Duration, memory, bus float64) placement.Rates {
		const free = 1e30
		return placement.Rates{Launch: launch, Simple: free, Float32: free, Float64: free, Slow: free, Thread: free, Memory: memory, Send: bus, Fetch: bus}
	}
	return []Device{
		{Name: "seq", Rates: rates(0, 1e9, 0)},
		{Name: "cpu", Rates: rates(9*time.Microsecond, 4e9, 0)},
		{Name: "cuda:0", Rates: rates(100*time.Microsecond, 1e12, 1e9)},
		{Name: "gpu", Rates: rates(0, 1e15, 1e15), Assumed: true},
	}
}

var sample = sync.OnceValues(func() (*Report, error) {
	sizes := Sizes{Rest: 1000, Named: map[string]int64{"x": 1e6, "steps": 7}}
	return Options{Devices: devices(), Sizes: sizes, Budget: 4 * time.Millisecond}.Run("testdata", ".")
})

func report(t *testing.T) *Report {
	t.Helper()
	r, err := sample()
	if err != nil || r.Warnings != nil {
		t.Fatal(err, r)
	}
	return r
}

func function(t *testing.T, r *Report, name string) *Func {
	t.Helper()
	k := slices.IndexFunc(r.Funcs, func(f Func) bool { return strings.HasSuffix(f.Name, "."+name) })
	if k < 0 {
		t.Fatalf("%s is not explained", name)
	}
	return &r.Funcs[k]
}

// The times are left out, so that the cost model may change.
func TestText(t *testing.T) {
	r := *report(t)
	r.Funcs, r.Candidates, r.Budget = slices.Clone(r.Funcs), slices.Concat(r.Candidates[:2], r.Candidates[len(r.Candidates)-2:]), 0
	for k := range r.Funcs {
		r.Funcs[k].Prediction.Times = nil
	}
	golden.Compare(t, "testdata/sample.golden", r.Text())
}

func TestPrediction(t *testing.T) {
	r := report(t)
	p := function(t, r, "Saxpy").Prediction
	seq, cpu, gpu := p.Times[0], p.Times[1], p.Times[2]
	near := func(what string, got, want int64) {
		if got < want-want/100 || got > want+want/100 {
			t.Errorf("%s is %d, want %d", what, got, want)
		}
	}
	// An iteration reads eight bytes and writes four.
	near("the time of seq", int64(seq.Time), 12e6)
	near("the time of cpu", int64(cpu.Time), 9e3+3e6)
	near("the time on kept data", int64(gpu.Kept), 100e3+12e3)
	near("the time of copying", int64(gpu.Time-gpu.Kept), int64(devices()[2].Rates.Move(placement.Traffic{In: 8e6, Out: 4e6})))
	near("the size from which cpu wins", cpu.WinsFrom, 9000/(12-3))
	near("the size from which kept data win", gpu.KeptWinsFrom, 30455) // 91 µs / (3 - 0.012) ns
	if gpu.WinsFrom != 0 || !slices.Equal(p.Meeting, []string{"cpu"}) || !slices.Equal(p.Varied, []string{"len(x)"}) {
		t.Errorf("got %+v", p)
	}
	if text := r.Text(); !regexp.MustCompile(`cuda:0 +\S+ ms +never +112 µs +30,4\d\d `).MatchString(text) || !strings.Contains(text, "Within the budget of 4.00 ms: cpu.") {
		t.Errorf("the text lacks Saxpy's figures:\n%s", text)
	}

	// Two loops run at each of seven steps, but only cells moves, and only once.
	smooth := function(t, r, "Smooth").Prediction.Times[2]
	near("the time of the steps", int64(smooth.Kept), 14*100e3)
	near("the time of their copying", int64(smooth.Time-smooth.Kept), int64(devices()[2].Rates.Move(placement.Traffic{In: 8000, Out: 8000})))

	// Prefix needs 16 bytes for each element, so only the assumed device would do.
	if err := r.OverBudget(); err == nil || !strings.Contains(err.Error(), "sample.Prefix") || strings.Contains(err.Error(), "Saxpy") {
		t.Errorf("got the error %v", err)
	}
}

func TestLoopInOrderGainsNothing(t *testing.T) {
	f := function(t, report(t), "Counted")
	if f.Loops[0].Data != nil {
		t.Errorf("it is said to move %+v", f.Loops[0].Data)
	}
	seq := f.Prediction.Times[0].Time
	for _, on := range f.Prediction.Times {
		if seq == 0 || on.Time != seq || on.Kept != seq || on.WinsFrom != 0 || on.KeptWinsFrom != 0 {
			t.Errorf("got %+v, where seq takes %v", on, seq)
		}
	}
}

func TestJSON(t *testing.T) {
	text, err := json.Marshal(function(t, report(t), "Gather").Loops[0].Checks)
	if want := `[{"file":"kernels.go","line":15,"what":"index","why":"it depends on data that the loop reads"}]`; err != nil || string(text) != want {
		t.Errorf("got %s, %v; want %s", text, err, want)
	}
}

func TestCandidates(t *testing.T) {
	got := map[int]string{}
	for _, c := range report(t).Candidates {
		words := []string{strings.TrimPrefix(c.Directive, "//gokernel:")}
		for _, pair := range c.Apart {
			words = append(words, pair[0]+"/"+pair[1])
		}
		for _, name := range c.Rounds {
			words = append(words, "~"+name)
		}
		if got[c.Line] = strings.Join(words, " "); c.File != "candidates.go" {
			t.Errorf("%s is suggested, but is in a kernel", c.Position)
		}
	}
	source, err := os.ReadFile("testdata/candidates.go")
	if err != nil {
		t.Fatal(err)
	}
	for k, line := range strings.Split(string(source), "\n") {
		if _, want, _ := strings.Cut(line, "// want "); got[k+1] != want {
			t.Errorf("candidates.go:%d: got %q, want %q", k+1, got[k+1], want)
		}
	}
}

func TestSizes(t *testing.T) {
	var s Sizes
	if err := errors.Join(s.Set("len( x )=1e6, 1_000"), s.Set("p.n=12")); err != nil || fmt.Sprint(s) != "{map[len(x):1000000 p.n:12] 1000}" {
		t.Errorf("got %v, %v", s, err)
	}
	for _, bad := range []string{"", "n", "n=", "=3", "n=0", "n=-1", "n=1.5", "n=NaN", "n=1e13", "1,000", "1,100"} {
		if new(Sizes).Set(bad) == nil {
			t.Errorf("%q is taken", bad)
		}
	}
	err := s.check(map[string]bool{"len(x)": true, "n": true})
	if err == nil || !strings.HasSuffix(err.Error(), "named p.n; the sizes are: len(x), n") {
		t.Errorf("got the error %v", err)
	}
}

func TestRefusalsAndDumps(t *testing.T) {
	dir := testmodule.New(t, `-- m.go --
package m

//gokernel:parallel
func Good(x []int) {
	for i := range x {
		x[i]++
	}
}

//gokernel:parallel
func Bad(x []int) {
	for i := range x {
		x[i+1] = x[i]
	}
}
`)
	var dump strings.Builder
	err := Options{}.Dump(&dump, "all", dir, ".")
	if problems, ok := errors.AsType[diag.List](err); !ok || !strings.HasPrefix(problems.Error(), "m.go:13:") {
		t.Errorf("got the error %v", err)
	}
	for _, heading := range []string{"Good_loop1 after lower", "Good_loop1 after prove", "Good_loop1 after parameters", "Bad_loop1 after inputs"} {
		if !strings.Contains(dump.String(), "# "+heading+"\n\nfunc ") {
			t.Errorf("there is no %s in\n%s", heading, &dump)
		}
	}
}
