// A concurrent Bloom filter as written for goroutines: hash/fnv behind its interface, and sync/atomic
// types and functions (Or, Add, Store, a compare-and-swap loop) on state shared by all iterations.
package bloom // large

import (
	"fmt"
	"hash/fnv"
	"strings"
	"sync/atomic"
	"testing"

	"programs/same"
)

type Filter struct {
	words   []uint64
	probes  int
	bitsSet atomic.Int64
	longest atomic.Int32
	dirty   atomic.Bool
}

func New(bits, probes int) *Filter { return &Filter{words: make([]uint64, bits/64), probes: probes} }

func hashes(key string) (h1, h2 uint32) {
	h := fnv.New64a()
	h.Write([]byte(key))
	sum := h.Sum64()
	return uint32(sum), uint32(sum>>32) | 1
}

func (f *Filter) locate(h uint32) (word *uint64, mask uint64) {
	return &f.words[int(h/64)%len(f.words)], 1 << (h % 64)
}

func (f *Filter) Add(key string) {
	h, step := hashes(key)
	for range f.probes {
		word, mask := f.locate(h)
		if atomic.OrUint64(word, mask)&mask == 0 {
			f.bitsSet.Add(1)
		}
		h += step
	}
	for n := int32(len(key)); ; {
		if old := f.longest.Load(); n <= old || f.longest.CompareAndSwap(old, n) {
			break
		}
	}
	f.dirty.Store(true)
}

func (f *Filter) Has(key string) bool {
	h, step := hashes(key)
	for range f.probes {
		if word, mask := f.locate(h); atomic.LoadUint64(word)&mask == 0 {
			return false
		}
		h += step
	}
	return true
}

//gokernel:parallel
func (f *Filter) AddAll(keys []string) {
	for _, key := range keys {
		f.Add(key)
	}
}

//gokernel:parallel
func (f *Filter) Count(keys []string) (hits, misses uint32) {
	var missed atomic.Uint32
	for _, key := range keys {
		if f.Has(key) {
			atomic.AddUint32(&hits, 1)
		} else {
			missed.Add(1)
		}
	}
	return hits, missed.Load()
}

func Check(t *testing.T) {
	keys := make([]string, 12_000)
	for i := range keys {
		keys[i] = fmt.Sprintf("user/%d%s", i*7919%10_007, strings.Repeat("/x", i%9))
	}
	got, want := New(1<<15, 4), New(1<<15, 4)
	for _, batch := range [][]string{keys[:3000], keys[2000:6000]} {
		want.AddAll(batch)
		same.OK(t, got.AddAllKernel(t.Context(), batch))
		same.Bits(t, got, want)
	}
	wantHits, wantMisses := want.Count(keys)
	hits, misses, err := got.CountKernel(t.Context(), keys)
	same.OK(t, err)
	same.Bits(t, [2]uint32{hits, misses}, [2]uint32{wantHits, wantMisses})
}
