// Package trial calls a function of package randomgo and its stub with the same random arguments.
// Tests copy this file into the module that holds the function.
package trial

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strings"
	"testing"
)

// An Element is what a function's slices hold.
type Element interface {
	uint8 | int16 | int32 | uint32 | int64
}

// Params are the inputs that a function finds behind a pointer.
type Params[T Element] struct {
	Step    int // small and positive
	Huge    int // sums and products with it may wrap
	Weights [4]T
	Table   []T
	Next    *Params[T] // may be nil
}

// Totals are a function's accumulators.
type Totals[T Element] struct {
	Sum, Count, At, LastAt               int
	Product, Bits, Greatest, Least, Last T
}

// The signatures of a function and its stub. Loops count up to n, m and d; k is near zero.
type (
	Plain[T Element] func(out, x, y []T, at []int32, p *Params[T], totals *Totals[T], n, m, d, k int)
	Stub[T Element]  func(ctx context.Context, out, x, y []T, at []int32, p *Params[T], totals *Totals[T], n, m, d, k int) error
)

// Run compares stub with plain, whose nest has this many axes.
func Run[T Element](t *testing.T, seed uint64, axes int, plain Plain[T], stub Stub[T]) {
	r := rand.New(rand.NewPCG(seed, 1))
	calls := 120
	if testing.Short() {
		calls = 8
	}
	for range calls {
		c := newCall[T](r, axes)
		if r.IntN(3) > 0 {
			c.tighten(r, plain)
		}
		if difference := c.compare(t.Context(), plain, stub); difference != "" {
			t.Fatalf("%s\nviews of out, x, y and Table: %v; n, m, d, k: %d, %d, %d, %d; Step %d, Huge %d, Next %v",
				difference, c.views, c.n, c.m, c.d, c.k, c.params.Step, c.params.Huge, c.params.Next)
		}
	}
}

// A view is a slice of a call's memory, with no spare capacity.
type view struct{ start, length int }

type call[T Element] struct {
	memory     []T
	views      [4]view // out, x, y and Table
	at         []int32
	params     Params[T]
	totals     Totals[T]
	n, m, d, k int
}

func pick(r *rand.Rand, choices ...int) int { return choices[r.IntN(len(choices))] }

func newCall[T Element](r *rand.Rand, axes int) *call[T] {
	c := &call[T]{n: pick(r, 0, 1, 2, 7, 16, 33, 64, 127, 129, 257, 300), m: 1, d: 1, k: pick(r, -2, -1, 0, 1, 1, 2, 3, 4, 5)}
	if axes > 1 {
		c.m = pick(r, 0, 1, 2, 5, 8, 19)
	}
	if axes > 2 {
		c.n, c.d = c.n%40, pick(r, 1, 2, 3, 9)
	}
	if testing.Short() {
		c.n %= 20
	} else if r.IntN(8) == 0 {
		c.n = (4097+r.IntN(5000))/max(c.m*c.d, 1) + 1
	}
	room := 8*(c.n+1)*(c.m+1)*c.d + 800
	c.memory = make([]T, len(c.views)*(room+16))
	mask := uint64(pick(r, 3, 0xff, -1, -1))
	for i := range c.memory {
		c.memory[i] = T(r.Uint64() & mask)
	}
	for i := range c.views {
		c.views[i] = view{i*(room+16) + pick(r, 0, 0, 0, 0, 0, 1, 3, 4), pick(r, room, room, room, room, room, room, room/2, c.n*c.m*c.d)}
	}
	if r.IntN(4) == 0 {
		c.views[1+r.IntN(3)].start = max(0, c.views[0].start+pick(r, 0, 0, 0, -1, 1, 4, c.n, c.n-1))
	}
	if r.IntN(6) == 0 {
		c.views[2] = c.views[1]
	}
	for range room {
		c.at = append(c.at, int32(r.IntN(c.n+1)))
	}
	c.params = Params[T]{Step: 1 + r.IntN(3), Huge: pick(r, 0, 1<<31, 1<<62, math.MaxInt-3, math.MinInt), Weights: [4]T(c.memory)}
	if r.IntN(10) > 0 {
		c.params.Next = &Params[T]{Step: 1 + r.IntN(3), Weights: [4]T(c.memory[4:])}
	}
	c.totals = Totals[T]{Sum: 5, Count: 1, At: -1, LastAt: -1, Product: 3, Greatest: c.memory[0], Least: c.memory[1], Last: c.memory[2]}
	return c
}

// tighten cuts one slice to the length that the function needs, or just below: there, a bound that is off by one shows.
func (c *call[T]) tighten(r *rand.Rand, plain Plain[T]) {
	v := &c.views[r.IntN(len(c.views))]
	if _, failure := c.runPlain(plain); failure != "" {
		return
	}
	needed := sort.Search(v.length, func(length int) bool {
		v.length = length
		_, failure := c.runPlain(plain)
		return failure == ""
	})
	v.length = max(0, needed-pick(r, 0, 0, 0, 1, 1, 5, needed/2))
}

// A state is all that a function can change.
type state[T Element] struct {
	memory []T
	totals Totals[T]
}

func (c *call[T]) fresh() *state[T] { return &state[T]{slices.Clone(c.memory), c.totals} }

func (c *call[T]) run(s *state[T], f Plain[T]) {
	slice := func(i int) []T { return slices.Clip(s.memory[c.views[i].start:][:c.views[i].length]) }
	p := c.params
	p.Table = slice(3)
	f(slice(0), slice(1), slice(2), c.at, &p, &s.totals, c.n, c.m, c.d, c.k)
}

// runPlain describes a panic as a stub's error ends.
func (c *call[T]) runPlain(plain Plain[T]) (s *state[T], failure string) {
	defer func() {
		if value := recover(); value != nil {
			failure = fmt.Sprintf("%s: %v", panicPosition(), value)
		}
	}()
	s = c.fresh()
	c.run(s, plain)
	return s, ""
}

// panicPosition is called by a deferred function.
func panicPosition() string {
	for skip := 2; ; skip++ {
		pc, file, line, _ := runtime.Caller(skip)
		if !strings.HasPrefix(runtime.FuncForPC(pc).Name(), "runtime.") {
			return fmt.Sprintf("%s:%d", filepath.Base(file), line)
		}
	}
}

// compare returns the first difference that is not allowed.
func (c *call[T]) compare(ctx context.Context, plain Plain[T], stub Stub[T]) string {
	want, failure := c.runPlain(plain)
	got := c.fresh()
	var err error
	c.run(got, func(out, x, y []T, at []int32, p *Params[T], totals *Totals[T], n, m, d, k int) {
		err = stub(ctx, out, x, y, at, p, totals, n, m, d, k)
	})
	if (err != nil) != (failure != "") || err != nil && !strings.HasSuffix(err.Error(), failure) {
		return fmt.Sprintf("the stub's error is %v, want %q", err, failure)
	}
	if got.totals != want.totals {
		return fmt.Sprintf("the totals are %+v, want %+v (error: %v)", got.totals, want.totals, err)
	}
	out := c.views[0]
	for i, w := range want.memory {
		// After a panic, later iterations may have written their cells too.
		free := err != nil && w == c.memory[i] && out.start <= i && i < out.start+out.length
		if got.memory[i] != w && !free {
			return fmt.Sprintf("out[%d] is %d, want %d, was %d (error: %v)", i-out.start, got.memory[i], w, c.memory[i], err)
		}
	}
	return ""
}
