package memory

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestKeptSliceMovesOnlyWhenNeeded(t *testing.T) {
	for _, n := range []int{100, 100_000} {
		r, x := newRig(t), make([]int64, n)
		k := keep(t, x)
		want(t, "first call", r.incrementAll(x).traffic, traffic{BytesIn: int64(8 * n)})
		want(t, "second call", r.incrementAll(x).traffic, traffic{})
		want(t, "call on a part", r.incrementAll(x[10:20]).traffic, traffic{})
		wantAll(t, x, 0)

		want(t, "Fetch", k.Fetch(), nil)
		want(t, "Fetch", k.Fetch(), nil)
		wantAll(t, x[10:20], 3)
		wantAll(t, x[20:], 2)
		want(t, "bytes fetched", r.fake.BytesOut, 8*n)
		want(t, "call after Fetch", r.incrementAll(x).traffic, traffic{})

		clear(x)
		k.Update()
		want(t, "Fetch", k.Fetch(), nil)
		wantAll(t, x, 0)
		r.incrementAll(x)
		want(t, "Close", k.Close(), nil)
		wantAll(t, x, 1)

		k.Update()
		r.incrementAll(x)
		want(t, "Fetch after Close", k.Fetch(), nil)
		wantAll(t, x, 2)
	}
}

func TestFetchStoresOnlyWrittenRanges(t *testing.T) {
	r, x := newRig(t), make([]int64, 30)
	k := keep(t, x)
	r.run(func(s *Stage) {
		r.increment(s.Addr(1), 10)
		r.increment(s.Addr(2), 10)
	}, rootOf(r, x, read), rootOf(r, x[:10], write), rootOf(r, x[20:], write))
	x[15] = 7
	want(t, "Fetch", k.Fetch(), nil)
	want(t, "elements", [3]int64{x[9], x[15], x[20]}, [3]int64{1, 7, 1})
}

func TestCapacityIsNotKept(t *testing.T) {
	r, x := newRig(t), make([]int64, 20)
	keep(t, x[:10])
	r.incrementAll(x[10:])
	wantAll(t, x[10:], 1)
}

func TestDenseOutputIsNotSent(t *testing.T) {
	r, x := newRig(t), make([]int64, 1)
	k := keep(t, x)
	root := rootOf(r, x, write)
	root.Dense = true
	want(t, "traffic", r.run(func(s *Stage) { r.fake.Store(s.Addr(0), 4) }, root).traffic, traffic{})
	r.incrementAll(x)
	want(t, "Fetch", k.Fetch(), nil)
	wantAll(t, x, 5)
}

func TestRowsStayWhileTheirHeadersTravel(t *testing.T) {
	const n, width = 2000, 5
	r, rows := newRig(t), make([][]int64, n)
	for i := range rows {
		rows[i] = make([]int64, width)
	}
	type matrix struct {
		mu   sync.Mutex
		self *matrix
		rows [][]int64
	}
	m := &matrix{rows: rows}
	m.self = m
	m.mu.Lock()
	k := keep(t, m)
	kernel := func(s *Stage) {
		for i := range driver.Addr(n) {
			r.increment(driver.Addr(r.fake.Load(s.Addr(0)+24*i)), width)
		}
	}
	r.run(kernel, rootOf(r, rows, read))
	want(t, "transfers of the first call", r.fake.Writes, 1)

	first, last := &rows[0][0], &rows[n-1][0]
	s := r.run(func(s *Stage) {
		kernel(s)
		a, b := s.Addr(0), s.Addr(0)+24*(n-1)
		rowA, rowB := r.fake.Load(a), r.fake.Load(b)
		r.fake.Store(a, rowB)
		r.fake.Store(b, rowA)
	}, rootOf(r, rows, write))
	want(t, "only headers are sent", s.BytesIn <= 24*n+32, true)
	want(t, "swapped rows", [2]*int64{&rows[0][0], &rows[n-1][0]}, [2]*int64{last, first})

	r.run(func(s *Stage) {
		want(t, "Checkpoint", s.Checkpoint(), nil)
		kernel(s)
		s.Discard()
	}, rootOf(r, rows, read))
	r.run(kernel, rootOf(r, rows, read))
	reads := r.fake.Reads
	want(t, "Fetch", k.Fetch(), nil)
	want(t, "transfers of Fetch", r.fake.Reads-reads, 1)
	for _, row := range rows {
		wantAll(t, row, 3)
	}
}

func TestArrayBesidePointersIsKept(t *testing.T) {
	type grid struct {
		name  string
		cells [1000]int64
	}
	r, grids := newRig(t), []grid{{name: "a"}, {name: "b"}}
	r.scalarStores = true
	k := keep(t, grids)
	whole := rootOf(r, grids[1:], write)
	cells := whole
	cells.Lo = int64(unsafe.Offsetof(grids[0].cells))
	kernel := func(s *Stage) { r.increment(s.Addr(0)+driver.Addr(cells.Lo), 1000) }
	r.run(kernel, cells)
	want(t, "second call", r.run(kernel, cells).traffic, traffic{})
	r.run(kernel, whole)
	r.run(kernel, cells)
	want(t, "Fetch", k.Fetch(), nil)
	wantAll(t, grids[1].cells[:], 4)
}

func TestForHostGoesByKind(t *testing.T) {
	const floats plan.Kinds = 1 << reflect.Float64
	r, x := newRig(t), make([]int64, 10)
	keep(t, x, make([]float64, 10))
	r.incrementAll(x)
	want(t, "ForHost", new(Scope).ForHost(floats, floats), nil)
	wantAll(t, x, 0)
	want(t, "ForHost", new(Scope).ForHost(int64s, floats), nil)
	wantAll(t, x, 1)
	want(t, "sent after reading", r.incrementAll(x).BytesIn, 0)
	want(t, "ForHost", new(Scope).ForHost(0, int64s), nil)
	wantAll(t, x, 2)
	want(t, "sent after writing", r.incrementAll(x).BytesIn, 80)
}

func TestValuesThatCannotBeKeptAreReported(t *testing.T) {
	for _, bad := range []any{42, [3]int{}, map[int][]int{}, func() {}, make(chan int), struct{ n int }{}} {
		r, x := newRig(t), make([]int64, 4)
		k := Keep(x, bad, nil, []int(nil), (*int)(nil), "")
		r.incrementAll(x)
		want(t, "the rest is kept", r.incrementAll(x).traffic, traffic{})
		for _, err := range []error{k.Fetch(), k.Close()} {
			if err == nil || !strings.Contains(err.Error(), "value 2, of type "+reflect.TypeOf(bad).String()) {
				t.Errorf("keeping a %T: error %v", bad, err)
			}
		}
		wantAll(t, x, 2)
	}
}

func TestFailedTransfersLoseNothing(t *testing.T) {
	broken := errors.New("broken")
	r, x := newRig(t), make([]int64, 10)
	k := keep(t, x[:6])
	r.incrementAll(x[:6])

	r.fake.Err = broken
	wider := Keep(x)
	stageErr := r.stagingError(rootOf(r, x[6:], write))
	for i, err := range []error{stageErr, k.Fetch(), new(Scope).ForHost(plan.AllKinds, plan.AllKinds), wider.Close()} {
		if !errors.Is(err, broken) {
			t.Errorf("error %d is %v", i, err)
		}
	}
	r.fake.Err = nil
	want(t, "Fetch", k.Fetch(), nil)
	wantAll(t, x[:6], 1)

	r.incrementAll(x[:6])
	r.fake.Err = broken
	want(t, "Close fails", errors.Is(k.Close(), broken), true)
	want(t, "ForHost after Close", new(Scope).ForHost(plan.AllKinds, plan.AllKinds), nil)
}

func TestIdleValuesMakeRoom(t *testing.T) {
	r, a, b, c := newRig(t), make([]int64, 1000), make([]int64, 1000), make([]int64, 1000)
	r.fake.Limit = 12_000
	k := keep(t, a, b)
	for range 3 {
		r.incrementAll(a)
		r.incrementAll(b)
		r.incrementAll(c)
	}
	r.incrementAll(a)
	err := r.stagingError(rootOf(r, a, write), rootOf(r, b, write))
	want(t, "too much at once", errors.Is(err, driver.ErrOutOfMemory), true)
	want(t, "Fetch", k.Fetch(), nil)
	wantAll(t, a, 4)
	wantAll(t, b, 3)
	wantAll(t, c, 3)
}

func TestStageEndsOnce(t *testing.T) {
	r := newRig(t)
	s := r.incrementAll(make([]int64, 1))
	s.Discard()
	want(t, "second Commit", s.Commit(), errEnded)
	want(t, "Receive", s.Receive(marshal.Heap{}), errEnded)
}

// Each caller has its own part of one kept slice, and moves it between the host and all devices.
func TestConcurrentCallers(t *testing.T) {
	const callers, rounds, width = 8, 200, 16
	rigs := []*rig{newRig(t), newRig(t), newRig(t)}
	x := make([]int64, callers*width)
	k := keep(t, x[width/2:])
	for _, r := range rigs {
		rootOf(r, x, write) // so that the callers only read the table of shapes
	}
	var group sync.WaitGroup
	for caller := range callers {
		group.Go(func() {
			own := x[caller*width:][:width]
			for round := range rounds {
				switch round * (caller + 1) % 7 {
				case 0:
					want(t, "ForHostRange", new(Scope).ForHostRange(unsafe.Pointer(&own[0]), 8*width, true), nil)
					for i := range own {
						own[i]++
					}
					continue
				case 1:
					want(t, "ForHost", new(Scope).ForHost(plan.AllKinds, plan.AllKinds), nil)
				case 2:
					again := Keep(own)
					rigs[0].run(func(*Stage) {}, rootOf(rigs[0], own, write))
					want(t, "Close", again.Close(), nil)
				}
				rigs[(caller+round)%len(rigs)].incrementAll(own)
			}
		})
	}
	group.Wait()
	want(t, "Fetch", k.Fetch(), nil)
	wantAll(t, x, rounds)
}

func BenchmarkStageKept(b *testing.B) {
	r, x, y := newRig(b), make([]int64, 1<<20), make([]int64, 1<<20)
	keep(b, x, y)
	roots := []marshal.Root{rootOf(r, x, read), rootOf(r, y, write)}
	r.run(func(*Stage) {}, roots...)
	var scope Scope
	b.ReportAllocs()
	for b.Loop() {
		r.Lock()
		s, err := scope.Stage(r.Device, r.schema(), roots)
		if err != nil || s.Commit() != nil {
			b.Fatal("staging failed", err)
		}
		r.Unlock()
	}
}
