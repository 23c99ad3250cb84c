package marshal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVisitedReportsEachElementOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	const size, elements = 24, 10 * pageBits
	for range 50 {
		var v visited
		model := map[[2]int][]bool{}
		for range 60 {
			shape, phase, first := r.IntN(2), r.IntN(2)*8, r.IntN(elements)
			count := 1 + r.IntN(min(elements-first, 1<<r.IntN(17)))
			if model[[2]int{shape, phase}] == nil {
				model[[2]int{shape, phase}] = make([]bool, elements)
			}
			seen := model[[2]int{shape, phase}][first:][:count]
			v.claim(int32(shape), uintptr(first*size+phase), size, int64(count), func(lo, hi int64) {
				for i := lo; i < hi; i++ {
					if seen[i] {
						t.Fatalf("element %d is fresh again", i)
					}
					seen[i] = true
				}
			})
			want(t, "first element missed", slices.Index(seen, false), -1)
		}
	}
}

func TestStoreChangesTouchesOnlyChangedBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for round := range 200 {
		size, rarity := r.IntN(5000), 1<<r.IntN(12)
		if round == 0 {
			size, rarity = large+3, 2
		}
		host, sent, got, expected := make([]byte, size), make([]byte, size), make([]byte, size), make([]byte, size)
		for i := range host {
			v := r.Uint32()
			host[i], sent[i], got[i], expected[i] = byte(v), byte(v>>8), byte(v>>8), byte(v)
			if r.IntN(rarity) == 0 {
				got[i] ^= 1 << (v >> 29)
				expected[i] = got[i]
			}
		}
		StoreChanges(host, sent, got)
		want(t, "as expected", bytes.Equal(host, expected), true)
	}
}
