// Running values that other accumulations use: scans of scans, and one loop with every kind at once.
package scanchains

import (
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Drawdown(changes []int32) (drop int64) {
	var equity, peak int64
	for _, d := range changes {
		equity += int64(d)
		peak = max(peak, equity)
		drop = max(drop, peak-equity)
	}
	return drop
}

//gokernel:reduce
func Crossings(at []int, x []int32, level int32) (n int) {
	var s int32
	for i, v := range x {
		before := s
		s += v
		if before < level && s >= level {
			at[n] = i
			n++
		}
	}
	return n
}

// An Affine is the map v -> A*v + B.
type Affine struct{ A, B uint32 }

func (f Affine) Then(g Affine) Affine { return Affine{f.A * g.A, f.B*g.A + g.B} }

type Report struct {
	Sum       int64
	Worst     int32
	WorstAt   int
	Hash      Affine
	Starts    []int
	Hashes    []uint32
	Segments  []int32
	Remainder [7]int
}

//gokernel:reduce
func (r *Report) Add(x []int32) {
	segment, hash := 0, r.Hash
	for i, v := range x {
		r.Sum += int64(v)
		if v < r.Worst {
			r.Worst, r.WorstAt = v, i
		}
		hash = hash.Then(Affine{31, uint32(v)})
		r.Hashes[i] = hash.B
		if hash.B%64 == 0 {
			segment++
			r.Starts = append(r.Starts, i)
		}
		r.Segments[segment] += v
		r.Remainder[hash.B%7]++
	}
	r.Hash = hash
}

type counter struct{ calls int32 }

func (c *counter) next(v int32) int32 {
	c.calls++
	return v + c.calls
}

// Effects has terms that must not be computed twice, or ahead of a store.
//
//gokernel:reduce
func Effects(sums []int32, counters []counter, x []int32) (s int32) {
	for i, v := range x {
		s += counters[i].next(v)
		sums[i] = s
	}
	for i := range x {
		x[i] *= 3
		s += x[i]
		sums[i] ^= s
	}
	return s
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	sizes := []int{0, 1, 2100, 26_001}
	if testing.Short() {
		sizes = sizes[:3]
	}
	for _, n := range sizes {
		x := make([]int32, n)
		for i := range x {
			x[i] = r.Int32N(201) - 100
		}
		drop, err := DrawdownKernel(t.Context(), x)
		same.OK(t, err)
		same.Bits(t, drop, Drawdown(x))

		at, wantAt := make([]int, n), make([]int, n)
		count, err := CrossingsKernel(t.Context(), at, x, 40)
		same.OK(t, err)
		same.Bits(t, []any{count, at}, []any{Crossings(wantAt, x, 40), wantAt})

		newReport := func() *Report {
			return &Report{Sum: 5, Hash: Affine{3, 9}, Hashes: make([]uint32, n), Segments: make([]int32, n+1), Remainder: [7]int{2: 1}}
		}
		report, want := newReport(), newReport()
		same.OK(t, report.AddKernel(t.Context(), x))
		want.Add(x)
		same.Bits(t, report, want)

		sums, wantSums, counters, wantCounters, wantX := make([]int32, n), make([]int32, n), make([]counter, n), make([]counter, n), slices.Clone(x)
		s, err := EffectsKernel(t.Context(), sums, counters, x)
		same.OK(t, err)
		same.Bits(t, []any{s, sums, counters, x}, []any{Effects(wantSums, wantCounters, wantX), wantSums, wantCounters, wantX})
	}
}
