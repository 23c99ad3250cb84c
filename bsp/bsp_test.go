package bsp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net/netip"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel/bsp"
	"github.com/gokernel/gokernel/internal/testenv"
)

// TestMain makes this binary a rank, when mpirun starts it.
func TestMain(m *testing.M) {
	name := os.Getenv("BSP_TEST_PROGRAM")
	if name == "" {
		os.Exit(m.Run())
	}
	program := everything
	if name == "costs" {
		program = costs
	}
	if f, ok := failures[name]; ok {
		program = f.program
	}
	var job context.Context
	if err := bsp.Run(context.Background(), 0, func(p *bsp.Process) error { job = p.Context(); return program(p) }); err != nil {
		log.Fatal(err)
	}
	if job.Err() == nil {
		log.Fatal("the job's context has outlived it")
	}
	fmt.Println("again:", bsp.Run(context.Background(), 0, program))
}

func expect(p *bsp.Process, what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		p.Abort(fmt.Errorf("%s: got %v, want %v", what, got, want))
	}
}

func everything(p *bsp.Process) error {
	randomTraffic(p)
	graphs(p)
	reductions(p)
	times(p)
	return nil
}

// randomTraffic has every rank draw the same script, and play all parts in a model besides its own.
func randomTraffic(p *bsp.Process) {
	const length = 3000
	random := rand.New(rand.NewPCG(1, 2))
	model := make([][]int32, p.Size())
	for rank := range model {
		model[rank] = make([]int32, length)
	}
	local := make([]int32, length)
	shared := bsp.Register(p, local)
	for step := range 100 {
		before, got, want := slices.Clone(local), [][]int32{}, [][]int32{}
		var puts []func()
		for from := range p.Size() {
			for range random.IntN(4) {
				to, n := random.IntN(p.Size()), random.IntN(1+length>>random.IntN(12))
				at, values := random.IntN(length-n+1), slices.Repeat([]int32{random.Int32()}, n)
				switch put, mine := step%3 == 0 || random.IntN(2) == 0, from == p.Rank(); {
				case put:
					copied := slices.Clone(values)
					if puts = append(puts, func() { copy(model[to][at:], copied) }); mine {
						shared.Put(to, at, values)
						clear(values)
					}
				case mine:
					shared.Get(to, at, values)
					got, want = append(got, values), append(want, slices.Clone(model[to][at:at+n]))
				}
			}
		}
		expect(p, "before Sync", local, before)
		p.Sync()
		for _, put := range puts {
			put()
		}
		expect(p, "puts", local, model[p.Rank()])
		expect(p, "gets", got, want)
	}
}

type node struct {
	next *node
	tags map[string]any
}

func graphs(p *bsp.Process) {
	loop := func(rank int) *node {
		n := &node{tags: map[string]any{"rank": rank, "error": errors.New("none")}}
		n.next = &node{next: n}
		return n
	}
	names, fetched := make([]string, 2), make([]string, 1)
	shared, mail := bsp.Register(p, names), bsp.NewMailbox[*node](p)
	right, left := (p.Rank()+1)%p.Size(), (p.Rank()+p.Size()-1)%p.Size()
	names[0] = fmt.Sprint("rank ", p.Rank())
	shared.Put(right, 1, names[:1])
	shared.Get(right, 0, fetched)
	mail.Send(0, loop(p.Rank()))
	mail.Send(0, nil)
	p.Sync()
	expect(p, "strings", []string{names[1], fetched[0]}, []string{fmt.Sprint("rank ", left), fmt.Sprint("rank ", right)})
	var want []bsp.Message[*node]
	for from := 0; from < p.Size() && p.Rank() == 0; from++ {
		want = append(want, bsp.Message[*node]{From: from, Value: loop(from)}, bsp.Message[*node]{From: from})
	}
	expect(p, "messages", mail.Received(), want)
	p.Sync()
	expect(p, "messages of an earlier superstep", len(mail.Received()), 0)
}

func reductions(p *bsp.Process) {
	bracket := func(a, b string) string { return "(" + a + b + ")" }
	want := "0"
	for rank := 1; rank < p.Size(); rank++ {
		want = bracket(want, fmt.Sprint(rank))
	}
	expect(p, "the order", bsp.AllReduce(p, fmt.Sprint(p.Rank()), bracket), want)
	expect(p, "a sum", bsp.AllReduce(p, p.Rank()+1, func(a, b int) int { return a + b }), p.Size()*(p.Size()+1)/2)
}

// times sends a reading of the monotonic clock, which would mean nothing to another process.
func times(p *bsp.Process) {
	type event struct {
		Name string
		At   [2]time.Time
	}
	now := time.Now()
	got := bsp.AllReduce(p, event{"now", [2]time.Time{1: now}}, func(first, _ event) event { return first }).At[1]
	expect(p, "whether it has a monotonic reading", strings.Contains(got.String(), "m="), false)
	expect(p, "its zone", got.Location().String(), time.Local.String())
	if p.Rank() == 0 {
		expect(p, "the time", got.String(), now.Round(0).String())
	}
}

func TestGoroutines(t *testing.T) {
	for _, ranks := range []int{1, 2, 5} {
		if err := bsp.Run(t.Context(), ranks, everything); err != nil {
			t.Errorf("%d ranks: %v", ranks, err)
		}
	}
}

func TestProcesses(t *testing.T) {
	output, err := testenv.MPIRun(t, 3, "BSP_TEST_PROGRAM=everything")
	if err != nil || strings.Count(output, "MPI can be started only once") != 3 {
		t.Errorf("%v\n%s", err, output)
	}
}

// A failure is what rank 1 of 3 does, while the others call Sync.
type failure struct {
	do      func(*bsp.Process, *bsp.Shared[int]) error
	message string
	where   place
}

type place int

const (
	inGoroutines place = 1 << iota
	inProcesses
	inBoth = inGoroutines | inProcesses
)

func (f failure) program(p *bsp.Process) error {
	shared := bsp.Register(p, make([]int, 4))
	if p.Sync(); p.Rank() == 1 {
		if err := f.do(p, shared); err != nil {
			return err
		}
	}
	p.Sync()
	return nil
}

var errPlanted = errors.New("planted")

func doing(do func(*bsp.Process, *bsp.Shared[int])) func(*bsp.Process, *bsp.Shared[int]) error {
	return func(p *bsp.Process, s *bsp.Shared[int]) error { do(p, s); return nil }
}

func killSelf(*bsp.Process, *bsp.Shared[int]) error {
	self, err := os.FindProcess(os.Getpid())
	return errors.Join(err, self.Kill())
}

var failures = map[string]failure{
	"error":    {func(*bsp.Process, *bsp.Shared[int]) error { return errPlanted }, "bsp: rank 1: planted", inBoth},
	"panic":    {doing(func(*bsp.Process, *bsp.Shared[int]) { var lost *bsp.Process; lost.Rank() }), "bsp: rank 1 panicked: runtime error: invalid memory", inBoth},
	"abort":    {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { go p.Abort(errPlanted); select {} }), "bsp: rank 1 aborted: planted", inBoth},
	"goexit":   {doing(func(*bsp.Process, *bsp.Shared[int]) { runtime.Goexit() }), "bsp: rank 1 exited its goroutine", inGoroutines},
	"killed":   {killSelf, "process rank 1 ", inProcesses},
	"exit":     {doing(func(*bsp.Process, *bsp.Shared[int]) { os.Exit(0) }), "process rank 1 ", inProcesses},
	"sync":     {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { p.Sync() }), "after 2 supersteps, rank 1 called Sync, but rank 2 returned", inBoth},
	"reduce":   {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { bsp.AllReduce(p, 0, nil) }), "rank 1 called AllReduce, but rank 2 called Sync", inGoroutines},
	"register": {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { bsp.NewMailbox[int](p) }), "rank 1 has other slices or mailboxes", inGoroutines},
	"no rank":  {doing(func(_ *bsp.Process, s *bsp.Shared[int]) { s.Put(3, 0, nil) }), "rank 1: there is no rank 3 among 3", inGoroutines},
	"outside": {doing(func(_ *bsp.Process, s *bsp.Shared[int]) { s.Get(2, 3, []int{0, 0}) }),
		"rank 1: its Get of 2 elements at index 3 is outside the []int of length 4 on rank 2", inGoroutines},
	"handle": {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { bsp.AllReduce(p, netip.IPv6Loopback(), nil) }),
		"rank 1: a value of type netip.Addr cannot leave", inGoroutines},
	"no reason": {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { p.Abort(nil) }), "rank 1 aborted: it gave no reason", inGoroutines},
	"func":      {doing(func(p *bsp.Process, _ *bsp.Shared[int]) { bsp.AllReduce(p, func() {}, nil) }), "rank 1: a value of type func() cannot leave", inGoroutines},
}

func TestAFailureEndsTheJobAndNamesItsRank(t *testing.T) {
	for name, f := range failures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if f.where&inGoroutines != 0 {
				if err := bsp.Run(t.Context(), 3, f.program); !strings.Contains(fmt.Sprint(err), f.message) {
					t.Errorf("got %v, want %q", err, f.message)
				}
			}
			if f.where&inProcesses != 0 {
				if output, err := testenv.MPIRun(t, 3, "BSP_TEST_PROGRAM="+name); err == nil || !strings.Contains(output, f.message) {
					t.Errorf("under mpirun: got %v, want %q in\n%s", err, f.message, output)
				}
			}
		})
	}
}

func TestRunReportsMisuse(t *testing.T) {
	check := func(ctx context.Context, ranks int, program func(*bsp.Process) error, want string) {
		t.Helper()
		if err := bsp.Run(ctx, ranks, program); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	check(t.Context(), 0, everything, "at least one rank")
	check(t.Context(), 1, func(p *bsp.Process) error { bsp.NewMailbox[int](p).Send(0, 1); return nil }, "that no Sync has delivered")
	check(t.Context(), 2, func(p *bsp.Process) error {
		type number int64
		if p.Rank() == 0 {
			bsp.AllReduce(p, number(1), func(a, b number) number { return a + b })
		} else {
			type number float64
			bsp.AllReduce(p, number(1), func(a, b number) number { return a + b })
		}
		return nil
	}, "called AllReduce with another type")
	ctx, cancel := context.WithCancel(t.Context())
	check(ctx, 2, func(p *bsp.Process) error {
		for cancel(); ; {
			p.Sync()
		}
	}, "context canceled")
	t.Setenv("PMI_RANK", "0")
	check(t.Context(), 1, everything, "use Open MPI's mpirun")
}
