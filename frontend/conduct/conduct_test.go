package conduct

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/frontend"
	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/internal/testmodule"
)

const declarations = `package a

import ("context"; "fmt"; "math"; "math/rand"; "os"; "sort"; "sync"; "sync/atomic"; "time"; "example.com/m/b")

var (table []float64; calls int; mu sync.Mutex; hits atomic.Int64; rng *rand.Rand; scale struct{ by *float64 })

type inner struct{ depth int }
type shape struct{ inner; w, h float64; f func(int) int; file *os.File }
func (s shape) Area() float64 { calls++; return s.w }
type byValue []float64
func (v byValue) Len() int { return len(v) }
func (v byValue) Less(i, j int) bool { return v[i] < v[j] }
func (v byValue) Swap(i, j int) {}
func quiet(v int) int { return v }
func loud(v int) int { println(); return v }

var _ = []any{fmt.Sprint, math.Pi, sort.Sort, time.Now, b.Bump}
`

// Each case is statements after a kernel loop, and the conduct that they add to it.
var cases = [][2]string{
	{`_ = x`, ``},
	{`_ = table[0] * *scale.by; for range table {}`, `Entangled; Fields [by]; scale; table`},
	{`calls++; t := table; _ = t`, `calls!; table!`},
	{`_ = rng.Intn(3)`, `Entangled; Invokes; Reslices; rng!`},
	{`_ = rand.Intn(3)`, `Obstacle calls rand.Intn`},
	{`b.Bump()`, `Entangled; hidden!`},
	{`_ = fmt.Sprint(1.5)`, `Decides; Entangled; Reslices`},
	{`fmt.Fprint(s.file)`, `Obstacle uses a os.File`},
	{`_ = s.depth`, `Entangled; Fields [depth inner]`},
	{`s.f(1)`, `Entangled; Fields [f]; Funcs [example.com/m.quiet]`},
	{`any(s).(interface{ Area() float64 }).Area()`, `Entangled; Fields [w]; Invokes; Types [example.com/m.shape]; calls!`},
	{`sort.Sort(byValue(x))`, `Decides; Entangled; Invokes; Reslices; Types [example.com/m.byValue]`},
	{`_ = int(float32(math.Pow(x[0], 2)))`, `Approximates; Decides; Entangled; Single; Truncates`},
	{`select { case <-ctx.Done(): default: }`, `Entangled`},
	{`<-make(chan int)`, `Obstacle receives from a channel`},
	{`mu.Lock(); mu.Unlock()`, `Entangled; Locks; Reslices; mu!`},
	{`mu.Unlock()`, `Obstacle calls sync.Unlock`},
	{`hits.Add(hits.Load())`, `Atomics; Entangled; hits!`},
	{`func() { _ = hits.Add(1) }()`, `Atomics; Entangled; Unspecified iterations meet in atomic operations, in any order; hits!`},
	{`for hits.Load() == 0 {}`, `Obstacle waits for another goroutine`},
	{`_ = time.Now()`, `Entangled; Reslices; Unspecified it reads the clock`},
	{`_ = F0Kernel(ctx, ctx, x, s)`, `CallsStubs; Entangled; Unordered`},
}

func TestSurvey(t *testing.T) {
	src := declarations
	for i, c := range cases {
		src += fmt.Sprintf("\n//gokernel:parallel\nfunc F%d(ctx context.Context, x []float64, s *shape) {\n//gokernel:parallel\nfor i := range x { x[i]++ }\n%s\n}\n", i, c[0])
	}
	program, err := load.Load(testmodule.New(t, "-- a.go --\n"+src+"-- b/b.go --\npackage b\nvar hidden int\nfunc Bump() { hidden++ }\n"), ".")
	if err != nil || program.Problems != nil {
		t.Fatal(err, program.Problems)
	}
	unit := program.Dirs[0].Units[0]
	_, funcs, err := frontend.Outline(unit)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if got := summary(Survey(unit, funcs[i])); got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func summary(c outline.Conduct) string {
	if what := regexp.MustCompile(`^a.go:\d+ (.*),`).FindStringSubmatch(c.Obstacle); what != nil {
		return "Obstacle " + what[1]
	}
	c.Name, c.Params, c.Packages = "", nil, nil
	var parts []string
	for field, value := range reflect.ValueOf(c.Conduct).Fields() {
		if !value.IsZero() {
			parts = append(parts, strings.TrimSuffix(fmt.Sprint(field.Name, " ", value), " true"))
		}
	}
	for _, v := range c.Variables {
		parts = append(parts, v.Name()+map[bool]string{true: "!"}[v.Lent])
	}
	slices.Sort(parts)
	return strings.Join(parts, "; ")
}
