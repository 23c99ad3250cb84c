// Global alignment of DNA reads: every iteration makes, appends to and copies scratch slices, about
// 70 MB in all, after an in-place update that must happen exactly once however the heap grows.
package align // large

import (
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

type Read struct {
	Bases    []byte
	Attempts int
	Cost     int32
	Edits    []byte // M, X, I or D for each step
}

func mismatch(a, b byte) int32 {
	if a == b {
		return 0
	}
	return 1
}

func table(a, b []byte) [][]int32 {
	row := make([]int32, len(b)+1)
	for j := range row {
		row[j] = int32(j)
	}
	rows := [][]int32{row}
	for _, base := range a {
		above := row
		row = make([]int32, len(above))
		row[0] = above[0] + 1
		for j := range b {
			row[j+1] = min(above[j]+mismatch(base, b[j]), above[j+1]+1, row[j]+1)
		}
		rows = append(rows, row)
	}
	return rows
}

func trace(cost [][]int32, a, b []byte) []byte {
	var steps []byte
	for i, j := len(a), len(b); i > 0 || j > 0; {
		switch {
		case i > 0 && j > 0 && cost[i][j] == cost[i-1][j-1]+mismatch(a[i-1], b[j-1]):
			i, j = i-1, j-1
			steps = append(steps, "MX"[mismatch(a[i], b[j])])
		case i > 0 && cost[i][j] == cost[i-1][j]+1:
			i--
			steps = append(steps, 'I')
		default:
			j--
			steps = append(steps, 'D')
		}
	}
	slices.Reverse(steps)
	return steps
}

//gokernel:parallel
func Align(reads []Read, reference []byte) {
	for i := range reads {
		r := &reads[i]
		r.Attempts++
		cost := table(r.Bases, reference)
		r.Cost = cost[len(r.Bases)][len(reference)]
		steps := trace(cost, r.Bases, reference)
		r.Edits = make([]byte, len(steps))
		copy(r.Edits, steps)
	}
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	reference := make([]byte, 120)
	for i := range reference {
		reference[i] = "ACGT"[r.IntN(4)]
	}
	got := make([]Read, 1000)
	for i := 1; i < len(got); i++ {
		bases := slices.Clone(reference)
		for range r.IntN(12) {
			at := r.IntN(len(bases) - 3)
			bases = slices.Replace(bases, at, at+r.IntN(3), []byte("GAT")[:r.IntN(3)]...)
		}
		got[i].Bases = bases
	}
	want := slices.Clone(got)
	Align(want, reference)
	same.OK(t, AlignKernel(t.Context(), got, reference))
	same.Bits(t, got, want)
}
