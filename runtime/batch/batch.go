// Package batch runs unrelated items through one call of a stub, so that each
// ends as if it had been alone.
//
// A stub reports only its first failure, so a batch that fails is halved and run
// again. That is sound only if the failed call has changed nothing that matters.
// The runtime sees to it: a device drops such a launch, and where writes could
// not be taken back it answers ErrSingly before any is made.
//
// This package serves the runtime and is not offered for import.
package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// ErrSingly is the error of a call that has done nothing, because a failure among its items could not be undone.
var ErrSingly = errors.New("the items of this batch must run one by one")

type key struct{}

// In reports whether ctx is that of a batch of several items.
func In(ctx context.Context) bool { return ctx.Value(key{}) != nil }

// A Stub is that of a function with the option each, with its extra arguments bound.
type Stub[T, U any] func(ctx context.Context, items []T) ([]U, error)

// An Outcome is what became of one item.
type Outcome[U any] struct {
	Value U
	Err   error
}

// Run returns an outcome for each item.
func (stub Stub[T, U]) Run(ctx context.Context, items []T) []Outcome[U] {
	outcomes := make([]Outcome[U], len(items))
	if len(items) > 0 {
		stub.settle(ctx, items, outcomes)
	}
	return outcomes
}

func (stub Stub[T, U]) settle(ctx context.Context, items []T, outcomes []Outcome[U]) {
	values, err := stub.call(ctx, items)
	switch half := len(items) / 2; {
	case err == nil && len(values) != len(items):
		err := fmt.Errorf("gokernel: a batch of %d items gave %d results; pass the stub of a function with the option each", len(items), len(values))
		fail(outcomes, General{Err: err})
	case err == nil:
		for i, v := range values {
			outcomes[i].Value = v
		}
	case half == 0 || ctx.Err() != nil:
		fail(outcomes, err)
	case errors.Is(err, ErrSingly):
		var singles sync.WaitGroup
		for i := range items {
			singles.Go(func() { stub.settle(ctx, items[i:i+1], outcomes[i:i+1]) })
		}
		singles.Wait()
	case mayHaveRun(err):
		fail(outcomes, err)
	default:
		stub.settle(ctx, items[:half], outcomes[:half])
		stub.settle(ctx, items[half:], outcomes[half:])
	}
}

// call passes a copy, since the stub may be the user's own function, which may change its argument or append to it.
func (stub Stub[T, U]) call(ctx context.Context, items []T) ([]U, error) {
	if len(items) > 1 {
		ctx = context.WithValue(ctx, key{}, true)
	}
	return stub(ctx, slices.Clone(items))
}

func fail[U any](outcomes []Outcome[U], err error) {
	for i := range outcomes {
		outcomes[i].Err = err
	}
}

// General is an error of the runtime or a device, as opposed to an item's own.
type General struct {
	Err      error
	Declined bool // the loop can still run from its start, and fewer items may fare better
}

// mayHaveRun reports whether err may have come after some effects, as when fetching the results fails.
func mayHaveRun(err error) bool {
	general, ok := errors.AsType[General](err)
	return ok && !general.Declined
}

func (g General) Error() string { return g.Err.Error() }

func (g General) Unwrap() error { return g.Err }
