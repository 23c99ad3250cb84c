package graph

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

func TestCopyKeepsTheShapeOfTheGraph(t *testing.T) {
	type cell struct {
		n    [4]int
		next *cell
	}
	type all struct {
		ring        *cell
		inner       *int
		window      []int
		left, right []byte
		byCell      map[*cell]any
		latest      atomic.Pointer[cell]
		text        strings.Builder
		floats      []float32
		view        []byte
	}
	ring, buffer, floats := &cell{n: [4]int{1, 2, 3, 4}}, []byte("abcdefgh"), []float32{1, 2}
	ring.next = &cell{next: ring}
	v := &all{ring: ring, inner: &ring.n[2], window: ring.n[1:3], left: buffer[:3], right: buffer[2:5],
		byCell: map[*cell]any{ring: *ring.next}, floats: floats, view: unsafe.Slice((*byte)(unsafe.Pointer(&floats[0])), 8)[3:]}
	v.latest.Store(ring)
	v.text.WriteString("so")

	s := take(t, plan.Conduct{Reslices: true}, v)
	onCopy(s, s.Original(), func(c *all) {
		*c.inner, c.right[0], c.floats[1] = 9, 'X', 0
		c.text.WriteString(" far")
		_ = append(c.left, 'Y')
		if c.ring == ring || c.ring.next.next != c.ring || c.latest.Load() != c.ring || c.byCell[c.ring].(cell).next != c.ring {
			t.Error("the pointers are not shared as in the original")
		}
		expect(t, fmt.Sprintf("%d %d %s %d %s", c.ring.n, c.window, c.left[:8], c.view, &c.text), "[1 2 9 4] [2 9] abXYefgh [63 0 0 0 0] so far")
	})
	expect(t, fmt.Sprint(ring.n, string(buffer), floats, v.text.String()), "[1 2 3 4]abcdefgh[1 2]so")
}

func TestCopyLeavesAloneWhatHasAnIdentity(t *testing.T) {
	type all struct {
		mu   sync.Mutex
		file *os.File
		done chan int
		ctx  context.Context
		errs []error
		f    func(float64) float64
	}
	v := &all{file: os.Stdin, done: make(chan int), ctx: t.Context(), errs: []error{io.EOF, fmt.Errorf("x: %w", io.EOF)}, f: math.Sqrt}
	v.mu.Lock()
	defer v.mu.Unlock()
	s := take(t, plan.Conduct{}, v)
	got := s.Original()
	want := onCopy(s, got, func(c *all) {
		if c == v || c.file != v.file || c.done != v.done || c.ctx != v.ctx || c.errs[0] != io.EOF || !errors.Is(c.errs[1], io.EOF) || c.f(4) != 2 {
			t.Errorf("the copy is %+v", c)
		}
		if !c.mu.TryLock() {
			t.Error("the copy of a held mutex is held")
		}
	})
	expect(t, spell(Compare(got, want, Leniency{})), "")
}

type noisy struct{}

func (noisy) Write([]byte) (int, error) { return 0, nil }

func TestObstacles(t *testing.T) {
	type guarded struct{ mu sync.Mutex }
	type holder struct {
		n    int
		next *int
	}
	count, held, h := 0, new(guarded), &holder{next: new(int)}
	held.mu.Lock()
	for _, c := range []struct {
		conduct plan.Conduct
		arg     any
		want    string
	}{
		{plan.Conduct{}, []func(){nil, func() { count++ }}, "v[1] is the func"},
		{plan.Conduct{}, unsafe.Pointer(&count), "v is an unsafe.Pointer"},
		{plan.Conduct{Invokes: true}, []io.Writer{new(bytes.Buffer), noisy{}}, "v[1] holds a graph.noisy"},
		{plan.Conduct{Invokes: true}, []io.Writer{os.Stdout}, "v[0] holds a *os.File"},
		{plan.Conduct{Locks: true}, held, "the mutex v.mu is held"},
		{plan.Conduct{Variables: variables{{Name: "g", Pointer: &h.n}}}, h, "overlaps what a package variable leads to"},
	} {
		if _, err := Take(&c.conduct, []Root{root("v", c.arg)}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestWorldsTakeTurnsWithPackageVariables(t *testing.T) {
	calls, table, index := 5, []int{1, 2, 3}, map[string]int{"a": 1}
	run := func(step int) func([]int) {
		return func(alias []int) {
			calls++
			alias[0] += table[0]
			index[fmt.Sprint("k", len(index))] = step
		}
	}
	s := take(t, plan.Conduct{Variables: variables{{Name: "calls", Pointer: &calls, Lent: true}, {Name: "table", Pointer: &table}, {Name: "index", Pointer: &index, Lent: true}}}, table[1:])
	run(1)(table[1:])
	got := s.Original()
	expect(t, spell(Compare(got, onCopy(s, got, run(1)), Leniency{})), "")
	expect(t, spell(Compare(got, onCopy(s, got, run(2)), Leniency{})), `index["k1"]: 1, not 2`)
	expect(t, fmt.Sprint(calls, table, index), "6 [1 3 3] map[a:1 k1:1]")
}

func TestOthersMayUseOtherFields(t *testing.T) {
	type server struct {
		mu     sync.Mutex
		cache  map[int]any
		latest any
		hits   int
		values []int
	}
	v := &server{cache: map[int]any{}, values: []int{1, 2}}
	var other sync.WaitGroup
	var stop atomic.Bool
	other.Go(func() {
		for i := 0; !stop.Load(); i++ {
			v.mu.Lock()
			v.cache[i%100], v.latest, v.hits = i, []any{i, "s"}[i%2], i
			v.mu.Unlock()
		}
	})
	defer other.Wait()
	defer stop.Store(true)
	bump := func(s *server) { s.values[1]++ }
	for range 300 {
		s := take(t, naming("values"), v)
		bump(v)
		got := s.Original()
		expect(t, spell(Compare(got, onCopy(s, got, bump), Leniency{Untouched: true})), "")
	}
}

func TestRowsShareTheirSpareCapacity(t *testing.T) {
	const n = 100
	cells, rows := make([]int, n*n), make([][]int, n)
	for i := range rows {
		rows[i] = cells[i*n : (i+1)*n]
	}
	total := 0
	for _, o := range take(t, plan.Conduct{Reslices: true}, rows).objects {
		total += o.count
	}
	if total > 3*n*n {
		t.Errorf("%d values are listed for a matrix of %d", total, n*n)
	}
}

func TestShadow(t *testing.T) {
	type model struct {
		weights []float32
		steps   int
	}
	m, other := &model{weights: []float32{1, 2, 3}}, []int{7}
	reach := func(name string, v any) Reach { return ReachOf(new(naming("weights")), []Root{root(name, v)}) }
	shadow := NewShadow(ReachOf(new(plan.Conduct), []Root{root("kept", []any{m, other})}))
	m.steps, other[0] = 1, 8
	expect(t, spell(shadow.Changed(reach("m", m))), "")
	m.weights[2] = 0.5
	expect(t, spell(shadow.Changed(reach("m", m))), "m.weights[2]: 0.5, not 3")
	shadow.Refresh(reach("m", m))
	expect(t, spell(shadow.Changed(reach("m", m))), "")
	expect(t, spell(shadow.Changed(reach("x", other))), "x[0]: 8, not 7")
}
