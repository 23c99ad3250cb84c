package bsp

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/gokernel/gokernel/runtime/mpi"
)

// A Process is one rank of a job. Apart from Rank, Size, Context and Abort, it and all
// that is made from it may be used only by the goroutine that runs the program.
type Process struct {
	place    mpi.Place
	ctx      func() context.Context
	exchange exchange
	end      func(error) // ends the job; only the first error counts

	ports   []port // in the order of their making, which is the same on all ranks
	layout  digest // of their types
	outbox  outbox
	awaited []wish // the gets of this superstep
	steps   int
}

func newProcess(ctx context.Context, place mpi.Place, exchange exchange, end func(error)) *Process {
	withDevice := sync.OnceValue(func() context.Context { return withOwnDevice(ctx, place.LocalRank) })
	return &Process{place: place, ctx: withDevice, exchange: exchange, end: end, outbox: newOutbox(place.Size)}
}

// Rank is the number of this rank, from 0.
func (p *Process) Rank() int { return p.place.Rank }

// Size is the number of ranks.
func (p *Process) Size() int { return p.place.Size }

// Context is the one to give to stubs. It ends when the job does. On a machine with several
// GPUs it names one of them, by this rank's number among the ranks there, unless Run's context or
// GOKERNEL_DEVICE has already named a particular device.
func (p *Process) Context() context.Context { return p.ctx() }

// Abort ends the job with an error that wraps err. It does not return.
func (p *Process) Abort(err error) {
	if err == nil {
		err = errors.New("it gave no reason")
	}
	p.end(fmt.Errorf("bsp: rank %d aborted: %w", p.Rank(), err))
	runtime.Goexit()
}

// check ends the job if there is an error, which must name its rank.
func (p *Process) check(err error) {
	if err != nil {
		p.end(fmt.Errorf("bsp: %w", err))
		runtime.Goexit()
	}
}

// blame adds the culprit to an error, if there is one.
func blame(rank int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("rank %d: %w", rank, err)
}

func (p *Process) checkRank(rank int) {
	if rank < 0 || rank >= p.Size() {
		p.check(blame(p.Rank(), fmt.Errorf("there is no rank %d among %d", rank, p.Size())))
	}
}

func (p *Process) run(program func(*Process) error) {
	finished := false
	defer func() {
		if value := recover(); value != nil {
			p.end(fmt.Errorf("bsp: rank %d panicked: %v\n\n%s", p.Rank(), value, debug.Stack()))
		} else if !finished {
			p.end(fmt.Errorf("bsp: rank %d exited its goroutine", p.Rank()))
		}
	}()
	p.check(blame(p.Rank(), program(p)))
	if p.outbox.used {
		p.check(blame(p.Rank(), errors.New("it returned with a Put, Get or Send that no Sync has delivered")))
	}
	p.meet(returning, 0) // or the others would wait for ever in a Sync too many
	finished = true
}
