package memory

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func spansOfBits(bits uint64) (s spanSet) {
	for i := range int64(64) {
		if bits>>i&1 != 0 {
			s.extend(span{Lo: i, Hi: i + 1})
		}
	}
	return s
}

func TestSpanSetsMatchBitSets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func() uint64 { return (r.Uint64() | r.Uint64()) >> r.IntN(65) << r.IntN(40) }
	for range 5000 {
		a, b := random(), random()
		added, removed := spansOfBits(a), spansOfBits(a)
		added.add(spansOfBits(b))
		removed.remove(spansOfBits(b))
		got := []spanSet{added, removed, spansOfBits(a).minus(spansOfBits(b)), spansOfBits(a).intersect(spansOfBits(b))}
		for i, bits := range []uint64{a | b, a &^ b, a &^ b, a & b} {
			if !slices.Equal(got[i], spansOfBits(bits)) {
				t.Fatalf("operation %d on %#x and %#x gives %v", i, a, b, got[i])
			}
		}
	}
}
