package gkbeam

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/gokernel/gokernel/runtime/batch"
)

// A bundle is the elements that a DoFn has taken and not yet run. The methods of a nil bundle do nothing.
type bundle[T, S, U any] struct {
	config
	*kernel[T, S, U]
	emit   func(mark, U)
	divert func(mark, T) // nil if a failure is the bundle's

	heaps   map[heapKey[S]]*heap[T]
	waiting int                       // in all of them
	sideOf  map[beam.Window]*stock[S] // the side data, for the windows met
}

// A heapKey is what elements must agree on to share a call.
type heapKey[S any] struct {
	side   *stock[S]
	origin origin // without its time, and all zero under each
}

type heap[T any] struct {
	elements []T
	origins  []origin
}

func newBundle[T, S, U any](c config, diverts bool, emit func(mark, U), divert func(mark, T)) (*bundle[T, S, U], error) {
	k, err := find[*kernel[T, S, U]](c.Stub)
	if err != nil {
		return nil, err
	}
	if !diverts {
		divert = nil
	}
	return &bundle[T, S, U]{config: c, kernel: k, emit: emit, divert: divert, heaps: map[heapKey[S]]*heap[T]{}, sideOf: map[beam.Window]*stock[S]{}}, nil
}

func (b *bundle[T, S, U]) add(ctx context.Context, at origin, element T, side func(*S) bool) (err error) {
	var key heapKey[S]
	if side != nil {
		if key.side, err = b.sideFor(at.window, side); err != nil {
			return err
		}
	}
	if !b.each {
		key.origin = origin{window: at.window, pane: at.pane}
	}
	h := b.heaps[key]
	if h == nil {
		h = new(heap[T])
		b.heaps[key] = h
	}
	h.elements, h.origins = append(h.elements, element), append(h.origins, at)
	if b.waiting++; b.waiting < b.Size {
		return nil
	}
	return b.flush(ctx)
}

func (b *bundle[T, S, U]) sideFor(w beam.Window, next func(*S) bool) (*stock[S], error) {
	if known := b.sideOf[w]; known != nil {
		return known, nil
	}
	var value S
	if !next(&value) || next(new(S)) {
		return nil, fmt.Errorf("gkbeam.%s: its side input must have exactly one element in window %v; combine it into one first", b.Stub, w)
	}
	s, err := b.sides.take(value)
	if err == nil {
		b.sideOf[w] = s
	}
	return s, err
}

func (b *bundle[T, S, U]) flush(ctx context.Context) error {
	if b == nil {
		return nil
	}
	for key, h := range b.heaps {
		if err := b.run(b.forCall(ctx, len(h.elements)), h, key.side.contents()); err != nil {
			return err
		}
	}
	clear(b.heaps)
	b.waiting = 0
	return nil
}

func (b *bundle[T, S, U]) run(ctx context.Context, h *heap[T], side S) error {
	stub := batch.Stub[T, U](func(ctx context.Context, elements []T) ([]U, error) { return b.stub(ctx, elements, side) })
	if b.each && b.divert != nil {
		return b.runApart(ctx, stub, h)
	}
	given := h.elements
	if b.divert != nil { // the function may change them before it fails
		given = slices.Clone(given)
	}
	outputs, err := stub(ctx, given)
	switch {
	case err != nil:
		for i := range h.elements {
			if err := b.fail(ctx, h, i, err); err != nil {
				return err
			}
		}
	case !b.each:
		latest := h.origins[0]
		for _, at := range h.origins {
			latest.time = max(latest.time, at.time)
		}
		for _, output := range outputs {
			b.emit(mark{origin: latest}, output)
		}
	case len(outputs) != len(h.elements):
		return fmt.Errorf("gkbeam.%s: %d elements gave %d outputs; lift it with Batches", b.Stub, len(h.elements), len(outputs))
	default:
		for i, output := range outputs {
			b.emit(mark{origin: h.origins[i]}, output)
		}
	}
	return nil
}

// runApart keeps each element's failure from the others.
func (b *bundle[T, S, U]) runApart(ctx context.Context, stub batch.Stub[T, U], h *heap[T]) error {
	for i, outcome := range stub.Run(ctx, h.elements) {
		if outcome.Err == nil {
			b.emit(mark{origin: h.origins[i]}, outcome.Value)
		} else if err := b.fail(ctx, h, i, outcome.Err); err != nil {
			return err
		}
	}
	return nil
}

// fail diverts an element, or else returns the error. One that is not the element's fault always fails the bundle, which the runner may retry.
func (b *bundle[T, S, U]) fail(ctx context.Context, h *heap[T], i int, err error) error {
	if _, general := errors.AsType[batch.General](err); general || ctx.Err() != nil || b.divert == nil {
		return err
	}
	b.divert(mark{h.origins[i], err.Error()}, h.elements[i])
	return nil
}

func (b *bundle[T, S, U]) close() {
	if b != nil {
		for _, s := range b.sideOf {
			b.sides.putBack(s)
		}
	}
}
