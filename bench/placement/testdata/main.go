// This file takes the place of bench/testdata/main.go. It times each workload on auto and on the named
// devices, from ten elements to the full size, with data on the host and with kept data.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gokernel/gokernel"
)

var (
	gpu     = flag.String("gpu", "cuda", "the named device besides seq and cpu, or none")
	steps   = flag.Int("steps", 10, "sizes from the smallest to the full one")
	upTo    = flag.Int("upto", math.MaxInt, "how many of them to run")
	few     = flag.Int("few", 10, "calls on auto at the start of a turn that are not timed")
	turns   = flag.Int("turns", 21, "of each device, unless they take half a second")
	verbose = flag.Bool("v", false, "print every time")
)

// The target for auto.
const factor, slack = 1.15, 2 * time.Microsecond

// The sizes that the workloads read.
var n, side, bodyCount, grid, rows, options int

var workloads = map[string]func(context.Context){}

func resize(step int) {
	between := func(least, most float64) int {
		return int(math.Round(least * math.Pow(most/least, float64(step)/float64(*steps-1))))
	}
	n, options, bodyCount = between(10, 1<<28), between(10, 1<<25), between(10, 1<<17)
	side, rows, grid = between(3, 4096), between(3, 16384), between(4, 400)
}

var inputs = map[any]any{}

// input shares its arrays among workloads and sizes, since making them takes longer than the calls do.
func input[T number](n int, seed, mask uint32, scale T) []T {
	key := [...]any{seed, mask, scale}
	if made, _ := inputs[key].([]T); len(made) < n {
		inputs[key] = generate(n, seed, mask, scale)
	}
	return inputs[key].([]T)[:n:n]
}

// A dial is a context whose device can be changed, since a workload keeps the one that it is given.
type dial struct{ context.Context }

var ctx dial

func use(device string) { ctx.Context = gokernel.WithDevice(context.Background(), device) }

// A row is one workload with its data in one place.
type row struct {
	title    string
	outpaced map[string]bool // devices that have fallen too far behind to be timed at larger sizes
	cells    []string
}

var (
	onHost, onKept        *row
	misses                []string // auto's
	missed, missedAtFirst = map[string]int{}, map[string]int{}
	cases                 int
	step                  int
)

// report is what a workload calls with its data.
func report(_ string, run func() error, _ func() float64, data ...any) {
	onHost.compare(run, nil)
	onKept.compare(run, data)
}

// A series is the times of a contestant's turns.
type series []time.Duration

// typical is the mean of the middle half. A machine's speed jumps between a few levels, and a median would jump with it.
func (s series) typical() (sum time.Duration) {
	middle := slices.Sorted(slices.Values(s))[len(s)/4 : len(s)-len(s)/4]
	for _, took := range middle {
		sum += took
	}
	return sum / time.Duration(len(middle))
}

func (s series) first() time.Duration { return s[0] }

// A contest is the series of each named device, of auto and of the control.
type contest map[string]series

// control takes its turn beside auto, on the named device that has been fastest so far. What it misses is lost to noise.
const control = "control"

func (c contest) best(named []string, time func(series) time.Duration) string {
	return slices.MinFunc(named, func(a, b string) int { return cmp.Compare(time(c[a]), time(c[b])) })
}

func (c contest) misses(who string, named []string, time func(series) time.Duration) bool {
	return float64(time(c[who])) > factor*float64(time(c[c.best(named, time)]))+float64(slack)
}

// shuffler orders the turns, since each leaves the machine in some state for the next.
var shuffler = rand.New(rand.NewPCG(1, 2))

func (r *row) compare(run func() error, keep []any) {
	named := slices.DeleteFunc([]string{"seq", "cpu", *gpu}, func(device string) bool { return device == "none" || r.outpaced[device] })
	c, why := contest{}, ""
	order := append(slices.Clone(named), "auto", control)
	const enough = time.Second / 2
	for turn, began := 0, time.Now(); turn < *turns && time.Since(began) < enough; turn++ {
		for _, who := range order {
			device, after := who, func() {}
			switch who {
			case control:
				device = c.best(named, series.typical)
			case "auto":
				after = func() { why = explain(run) }
			}
			c[who] = append(c[who], measure(device, run, keep, after))
		}
		shuffler.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	times, best := map[string]time.Duration{}, c.best(named, series.typical)
	for who, s := range c {
		times[who] = s.typical()
	}
	for _, device := range named {
		r.outpaced[device] = device != *gpu && times[device] > 5*times[best] && times[device] > time.Millisecond
	}

	cases++
	for _, who := range []string{"auto", control} {
		if c.misses(who, named, series.typical) {
			missed[who]++
		}
		if c.misses(who, named, series.first) {
			missedAtFirst[who]++
		}
	}
	cell := fmt.Sprintf("%s %.2f", map[string]string{"seq": "s", "cpu": "c", *gpu: "g"}[best], float64(times["auto"])/float64(times[best]))
	line := fmt.Sprintf("%s, step %d: %v; %s", r.title, step, times, why)
	if c.misses("auto", named, series.typical) {
		cell, misses = cell+"*", append(misses, line)
	}
	if r.cells = append(r.cells, cell); *verbose {
		fmt.Printf("%s\n\t%v\n", line, c)
	}
}

// measure is the median time of the calls after the first few. Then it calls after, while the data is still kept.
func measure(device string, run func() error, keep []any, after func()) time.Duration {
	use(device)
	if keep != nil {
		kept := gokernel.Keep(keep...)
		defer func() { must(kept.Close()) }()
	}
	first := *few
	if device != "auto" {
		first = 2
	}
	for range first {
		must(run())
	}
	const fewest, most, enough = 5, 1000, 5 * time.Millisecond
	times := make([]time.Duration, 0, most)
	for began := time.Now(); len(times) < fewest || len(times) < most && time.Since(began) < enough; {
		start := time.Now()
		must(run())
		times = append(times, time.Since(start))
	}
	after()
	slices.Sort(times)
	return times[len(times)/2]
}

// explain makes one more call, and says where it ran and why.
func explain(run func() error) (why string) {
	ctx.Context = gokernel.WithProfile(ctx.Context, func(p gokernel.Profile) {
		for _, loop := range p.Loops {
			why += fmt.Sprintf("on %s, since %s: %v", loop.Device, loop.Reason, loop.Predicted)
		}
	})
	must(run())
	return why
}

func main() {
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(workloads))
	}
	fmt.Println("The best named device (seq, cpu or gpu) at each size, and auto's time over its time. A * marks a miss.")
	for _, name := range names {
		if workloads[name] == nil {
			log.Fatalf("no workload %q", name)
		}
		onHost, onKept = &row{title: name + ", host", outpaced: map[string]bool{}}, &row{title: name + ", kept", outpaced: map[string]bool{}}
		for step = range min(*steps, *upTo) {
			resize(step)
			workloads[name](&ctx)
		}
		for _, r := range []*row{onHost, onKept} {
			fmt.Printf("| %-18s | %s |\n", r.title, strings.Join(r.cells, " | "))
		}
	}
	for _, who := range []string{"auto", control} {
		fmt.Printf("%s takes more than %v times the best plus %v in %d of %d cases, and in %d by the first turns alone\n", who, factor, slack, missed[who], cases, missedAtFirst[who])
	}
	for _, miss := range misses {
		fmt.Println(miss)
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
