// Package sync/atomic, on words that all iterations share.
package atomics

import (
	"slices"
	"sync/atomic"
	"testing"

	"programs/same"
)

type node struct {
	value int
	next  *node
}

type Shared struct {
	hits    atomic.Int64
	seen    atomic.Bool
	mask    uint32
	highest atomic.Int32
	stack   atomic.Pointer[node]
}

//gokernel:parallel
func Visit(s *Shared, bins []uint64, n int) {
	for i := range n {
		s.hits.Add(int64(i))
		s.seen.Store(true)
		atomic.OrUint32(&s.mask, 1<<(i%5*3))
		atomic.AddUint64(&bins[i%len(bins)], 2)
		for old := s.highest.Load(); old < int32(i%37) && !s.highest.CompareAndSwap(old, int32(i%37)); {
			old = s.highest.Load()
		}
		top := &node{value: i, next: s.stack.Load()}
		for !s.stack.CompareAndSwap(top.next, top) {
			top.next = s.stack.Load()
		}
	}
}

func summary(s *Shared, bins []uint64) []any {
	var values []int
	for n := s.stack.Load(); n != nil; n = n.next {
		values = append(values, n.value)
	}
	slices.Sort(values)
	return []any{s.hits.Load(), s.seen.Load(), s.mask, s.highest.Load(), values, bins}
}

func Check(t *testing.T) {
	var got, want Shared
	got.stack.Store(&node{value: -1})
	want.stack.Store(&node{value: -1})
	gotBins, wantBins := make([]uint64, 7), make([]uint64, 7)
	same.OK(t, VisitKernel(t.Context(), &got, gotBins, 200))
	Visit(&want, wantBins, 200)
	same.Bits(t, summary(&got, gotBins), summary(&want, wantBins))
}
