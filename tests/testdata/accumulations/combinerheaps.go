// Combiners that allocate or may panic, in loops that also write and append.
package combinerheaps

import (
	"slices"
	"strconv"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Join(x []int, text string) (string, string) {
	backwards := "."
	for i, v := range x {
		x[i]++
		if v%3 == 0 {
			text = text + strconv.Itoa(v) + ","
		} else if v%50 == 1 {
			text += ";"
			backwards = string(rune('a'+v%26)) + backwards
		}
	}
	return text, backwards
}

// largest merges two descending lists, and keeps three elements.
func largest(a, b []int) []int {
	var merged []int
	for len(merged) < 3 && len(a)+len(b) > 0 {
		if len(b) == 0 || len(a) > 0 && a[0] >= b[0] {
			merged, a = append(merged, a[0]), a[1:]
		} else {
			merged, b = append(merged, b[0]), b[1:]
		}
	}
	return merged
}

type Entry struct{ Value, Score int }

//gokernel:reduce
func Rank(entries []Entry) (top, odd []int) {
	for i := range entries {
		score := entries[i].Value * 7919 % 10007
		entries[i].Score = score
		top = largest(top, []int{score})
		if score%2 == 1 {
			odd = append(odd, i)
		}
	}
	return top, odd
}

func Check(t *testing.T) {
	sizes := []int{0, 1, 700, 9001}
	if testing.Short() {
		sizes = sizes[:3]
	}
	for _, n := range sizes {
		x, entries := make([]int, n), make([]Entry, n)
		for i := range x {
			x[i], entries[i].Value = i*i%1013, i
		}
		wantX, wantEntries := slices.Clone(x), slices.Clone(entries)

		text, backwards, err := JoinKernel(t.Context(), x, ">")
		same.OK(t, err)
		wantText, wantBackwards := Join(wantX, ">")
		same.Bits(t, []any{text, backwards, x}, []any{wantText, wantBackwards, wantX})

		top, odd, err := RankKernel(t.Context(), entries)
		same.OK(t, err)
		wantTop, wantOdd := Rank(wantEntries)
		same.Bits(t, []any{top, odd, entries}, []any{wantTop, wantOdd, wantEntries})
	}
}
