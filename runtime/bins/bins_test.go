package bins

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"unsafe"
)

func add[T int32 | float64 | complex128](bin *T, term T) { *bin += term }

func arrayOf[T any](s []T) Array {
	return Array{unsafe.Pointer(&s[0]), uintptr(len(s)) * unsafe.Sizeof(s[0])}
}

// spread deposits terms as generated code does, and merges them.
func spread[T any](h *Histogram[T], run *Run, terms int, term func(i int) (*T, T)) {
	h.Start(run)
	var workers sync.WaitGroup
	for w := range run.Workers {
		workers.Go(func() {
			share := h.Share(w)
			for i := w; i < terms; i += run.Workers {
				bin, v := term(i)
				if own, ok := share.Copy(bin); ok {
					h.join(own, v)
				} else {
					share.Add(bin, v)
				}
			}
		})
	}
	workers.Wait()
	h.Merge()
}

func TestEveryRouteGivesThePlainLoopsBins(t *testing.T) {
	type bin struct {
		count int32
		wave  complex128 // at multiples of 24 bytes, which only every other slot matches
	}
	const terms = 150_000
	for _, size := range []int{1, 300, 30_000, maxCopy/24 + 1} {
		r := rand.New(rand.NewPCG(1, uint64(size)))
		keys, want := make([]int, terms), make([]bin, size)
		for i := range keys {
			keys[i] = r.IntN(size) * r.IntN(2)
			want[keys[i]].count += int32(i)
			want[keys[i]].wave += 1 - 2i
		}
		for _, workers := range []int{1, 5} {
			for _, known := range []bool{false, true} {
				got, run := make([]bin, size), &Run{Workers: workers}
				if known {
					run.Arrays = []Array{arrayOf(got)}
				}
				spread(New(Add, add[int32]), run, terms, func(i int) (*int32, int32) { return &got[keys[i]].count, int32(i) })
				spread(New(Add, add[complex128]), run, terms, func(i int) (*complex128, complex128) { return &got[keys[i]].wave, 1 - 2i })
				if !slices.Equal(got, want) {
					t.Errorf("%d bins, %d workers, array known %t: the bins differ", size, workers, known)
				}
				if copies, due := run.copied.Load() > 0, known && workers > 1 && size*24 <= maxCopy; copies != due {
					t.Errorf("%d bins, %d workers, array known %t: copies made is %t", size, workers, known, copies)
				}
			}
		}
	}
}

func TestOnlyBinsWithTermsAreStored(t *testing.T) {
	sums := make([]float64, 100)
	h := New(Add, func(bin *float64, term float64) {
		if offset := uintptr(unsafe.Pointer(bin)) - uintptr(unsafe.Pointer(&sums[0])); offset < 800 && offset%16 != 0 {
			t.Errorf("bin %d is stored to", offset/8)
		}
		*bin += term
	})
	sums[0] = math.Copysign(0, -1)
	spread(h, &Run{Workers: 3, Arrays: []Array{arrayOf(sums)}}, 1000, func(i int) (*float64, float64) { return &sums[i%50*2], 0 })
	if math.Signbit(sums[0]) {
		t.Error("-0 + 0 is -0")
	}
}

func TestIdentities(t *testing.T) {
	type flag bool
	for i, ok := range []bool{
		identity[int8](Min) == math.MaxInt8, identity[int64](Max) == math.MinInt64, identity[int16](And) == -1,
		identity[uint8](Min) == math.MaxUint8, identity[uint32](And) == math.MaxUint32, identity[uintptr](Mul) == 1,
		math.Signbit(float64(identity[float32](Add))), math.IsInf(identity[float64](MathMax), -1),
		math.Signbit(imag(identity[complex128](Add))), bool(identity[flag](And)), !identity[bool](Or),
	} {
		if !ok {
			t.Errorf("identity %d is wrong", i)
		}
	}
}
