package bsp

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gokernel/gokernel/runtime/mpi"
)

// Run runs a program on some ranks, and returns when all have returned or one has failed.
// Under mpirun, this process is one rank, ranks is ignored, and Run can be called only once.
func Run(ctx context.Context, ranks int, program func(*Process) error) error {
	place, err := mpi.Launched()
	switch {
	case err != nil:
		return fmt.Errorf("bsp: %w", err)
	case place != nil:
		return runAsProcess(ctx, *place, program)
	case ranks < 1:
		return fmt.Errorf("bsp: a job needs at least one rank, not %d", ranks)
	}
	return runAsGoroutines(ctx, ranks, program)
}

// grace is how long a failed job waits for ranks that are busy or blocked.
const grace = time.Second

func runAsGoroutines(ctx context.Context, ranks int, program func(*Process) error) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	table := newTable(ctx, ranks)
	var running sync.WaitGroup
	for rank := range ranks {
		p := newProcess(ctx, mpi.Place{Rank: rank, Size: ranks, LocalRank: rank}, table.seat(rank), end)
		running.Go(func() { p.run(program) })
	}
	returned := make(chan struct{})
	go func() {
		running.Wait()
		close(returned)
	}()
	select {
	case <-returned:
	case <-ctx.Done():
		select {
		case <-returned:
		case <-time.After(grace):
		}
	}
	return context.Cause(ctx)
}

func runAsProcess(ctx context.Context, place mpi.Place, program func(*Process) error) error {
	// The others may be inside MPI, where only mpirun can stop them. It does when this process exits.
	end := func(err error) {
		_, _ = fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	stop := context.AfterFunc(ctx, func() { end(fmt.Errorf("bsp: rank %d: %w", place.Rank, context.Cause(ctx))) })
	defer stop()
	world, err := mpi.Join(place) // which waits for all ranks
	if err != nil {
		return fmt.Errorf("bsp: rank %d: %w", place.Rank, err)
	}
	job, over := context.WithCancel(ctx)
	defer over()
	newProcess(job, place, world.Exchange, end).run(program)
	stop()
	world.Leave()
	return nil
}
