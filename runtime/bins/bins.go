// Package bins is the CPU path of histograms: each worker accumulates into a
// share of its own, and the shares are merged when the loop ends.
//
// A bin is known only by its address, so the user's own expression finds it and
// panics as it would in the plain loop. Only bins that have received a term are
// ever stored to, since other goroutines may be using the rest.
//
// This package serves generated code and is not offered for import.
package bins

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Run is what the histograms of one run of a loop have in common.
type Run struct {
	Workers int
	Arrays  []Array // that bins may lie in

	copied atomic.Int64 // bytes in all the workers' copies
	locks  [stripes]lock
}

// An Array is memory within one allocation.
type Array struct {
	Start unsafe.Pointer
	Size  uintptr
}

const (
	maxCopy   = 16 << 20 // beyond this, a copy for each core only crowds the caches
	maxCopies = 256 << 20
	cacheLine = 128
)

// Memory is dealt to stripes, a page at a time. Whoever changes a bin while the loop runs holds its stripe's lock.
const (
	stripes  = 64
	pageBits = 12
)

type lock struct {
	sync.Mutex
	_ [cacheLine - unsafe.Sizeof(sync.Mutex{})]byte
}

func stripeOf(bin unsafe.Pointer) uintptr { return uintptr(bin) >> pageBits % stripes }

// arrayAround is the array that holds bin, or the zero Array.
func (r *Run) arrayAround(bin unsafe.Pointer) (widest Array) {
	for _, a := range r.Arrays {
		if uintptr(bin)-uintptr(a.Start) < a.Size && a.Size > widest.Size {
			widest = a
		}
	}
	return widest
}

// allowCopy counts a copy of a against the limits, if they leave room for it.
func (r *Run) allowCopy(a Array) bool {
	return a.Size <= maxCopy && r.copied.Load() < maxCopies && r.copied.Add(int64(a.Size)) <= maxCopies
}

// A Histogram is bins of type T that a loop updates with one operator.
type Histogram[T any] struct {
	identity T
	join     func(bin *T, term T)
	run      *Run
	shares   []*Share[T] // by worker; nil until it needs one
}

// New describes a histogram whose operator is op, which join applies.
func New[T any](op Operator, join func(bin *T, term T)) *Histogram[T] {
	return &Histogram[T]{identity: identity[T](op), join: join}
}

// Join joins a term to a bin.
func (h *Histogram[T]) Join(bin *T, term T) { h.join(bin, term) }

// Start readies h for a run.
func (h *Histogram[T]) Start(run *Run) { h.run, h.shares = run, make([]*Share[T], run.Workers) }

// Share is the part of h that a worker accumulates into.
func (h *Histogram[T]) Share(worker int) *Share[T] {
	if h.shares[worker] == nil {
		h.shares[worker] = &Share[T]{Histogram: h}
	}
	return h.shares[worker]
}

// Merge joins what the workers have accumulated to the bins.
func (h *Histogram[T]) Merge() {
	var copies []window[T]
	var bytes uintptr
	for _, s := range h.shares {
		if s == nil || h.run.Workers == 1 {
			continue
		}
		s.flush()
		copies, bytes = append(copies, s.window), bytes+s.size
	}
	const bytesPerMerger = 256 << 10
	mergers := min(h.run.Workers, 1+int(bytes/bytesPerMerger))
	var others sync.WaitGroup
	for merger := 1; merger < mergers; merger++ {
		others.Go(func() { h.mergeCopies(copies, merger, mergers) })
	}
	h.mergeCopies(copies, 0, mergers)
	others.Wait()
	h.shares = nil
}

// mergeCopies merges the bins in every so many pages, so that no two mergers meet, even in copies that start at different bins.
func (h *Histogram[T]) mergeCopies(copies []window[T], merger, mergers int) {
	size := unsafe.Sizeof(h.identity)
	for _, w := range copies {
		for offset := uintptr(0); offset < w.size; {
			page := (uintptr(w.first) + offset) >> pageBits
			end := min((page+1)<<pageBits-uintptr(w.first), w.size)
			if page%uintptr(mergers) != uintptr(merger) {
				offset = (end + size - 1) / size * size
			}
			for ; offset < end; offset += size {
				if slot := (*T)(unsafe.Add(w.slots, offset)); !sameBits(slot, &h.identity) {
					h.join((*T)(unsafe.Add(w.first, offset)), *slot)
				}
			}
		}
	}
}
