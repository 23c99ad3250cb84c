package marshal

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

var farFromTheHeap [64]byte

func TestSortOrdersReachesOnAnyNumberOfGoroutines(t *testing.T) {
	random, array := rand.New(rand.NewPCG(5, 6)), make([]byte, 1<<20)
	for _, n := range []int{600, 3 * shareSize / reachSize} {
		for _, stride := range []int{1, 64} {
			m := new(Image)
			for i := range n {
				p := unsafe.Pointer(&array[random.IntN(len(array)/stride)*stride])
				if stride == 1 && i%100 == 0 {
					p = unsafe.Pointer(&farFromTheHeap[i%len(farFromTheHeap)])
				}
				m.add(p, int64(i), 0, 0)
			}
			want := slices.SortedStableFunc(slices.Values(m.reaches), func(a, b reach) int { return cmp.Compare(a.addr(), b.addr()) })
			for range 2 { // the second time they are in order
				if m.sortReaches(); !slices.Equal(m.reaches, want) {
					t.Errorf("%d reaches, %d bytes apart, are not sorted", n, stride)
				}
			}
		}
	}
}
