// Filters with every kind of append, element and target, and what they do to spare capacity.
package filters

import (
	"slices"
	"strconv"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Partition(x []int32) (even, odd []int32, none []struct{}) {
	for _, v := range x {
		if v%2 == 0 {
			even = append(even, v)
		} else {
			odd, none = append(odd, v), append(none, struct{}{})
		}
	}
	return
}

//gokernel:reduce
func Several(out []int16, rows [][]int16) []int16 {
	for i, row := range rows {
		if i%5 == 0 {
			out = append(out, -1, int16(i), -2)
		}
		out = append(out, row...)
		for _, v := range row {
			if v%4 == 1 {
				out = append(out, -v)
			}
		}
		out = append(out, nil...)
	}
	return out
}

type Word struct {
	Text  string
	Count *int32
}

type Index struct {
	Text   []byte
	Words  []*Word
	Values []any
	Pairs  [][2]int
}

//gokernel:reduce
func (ix *Index) Add(x []int32) {
	//gokernel:reduce
	for i := len(x) - 1; i >= 0; i -= 3 {
		text := strconv.Itoa(int(x[i]))
		ix.Text = append(ix.Text, text...)
		if x[i]%8 == 0 {
			words := &ix.Words
			*words = append(*words, &Word{text, &x[i]})
			ix.Values = append(ix.Values, text, x[i], nil)
		}
	}
	//gokernel:reduce dims=2
	for i := range len(x) / 50 {
		for j := range 50 {
			if x[i] == x[j] {
				ix.Pairs = append(ix.Pairs, [2]int{i, j})
			}
		}
	}
}

//gokernel:reduce types=[]int32:int32
func Above[S ~[]E, E int32 | float64](x S, floor E) S {
	var kept S
	for _, v := range x {
		if v > floor {
			kept = append(kept, v)
		}
	}
	return kept
}

func Check(t *testing.T) {
	sizes := []int{0, 1, 1500, 20_001}
	if testing.Short() {
		sizes = sizes[:3]
	}
	for _, n := range sizes {
		x, rows := make([]int32, n), make([][]int16, n/4)
		for i := range x {
			x[i] = int32(i * i % 1009)
		}
		for i := range rows {
			rows[i] = []int16{int16(i), int16(i + 1), int16(3 * i)}[:x[i]%4]
		}
		even, odd, none, err := PartitionKernel(t.Context(), x)
		same.OK(t, err)
		wantEven, wantOdd, wantNone := Partition(x)
		same.Bits(t, []any{even, odd, none}, []any{wantEven, wantOdd, wantNone})

		for _, floor := range []int32{500, 2000} {
			kept, err := AboveKernel(t.Context(), x, floor)
			same.OK(t, err)
			same.Bits(t, kept, Above(x, floor))
		}

		for _, room := range []int{1, 3, 4, n / 3, n/3 + 1, n/3 + 2, 2 * n} {
			got, want := slices.Repeat([]int16{99}, room+1), slices.Repeat([]int16{99}, room+1)
			out, err := SeveralKernel(t.Context(), got[:1], rows)
			same.OK(t, err)
			wantOut := Several(want[:1], rows)
			same.Bits(t, []any{out, got, &out[0] == &got[0]}, []any{wantOut, want, &wantOut[0] == &want[0]})
		}

		index, want := Index{Text: []byte("at ")}, Index{Text: []byte("at ")}
		same.OK(t, index.AddKernel(t.Context(), x))
		want.Add(x)
		same.Bits(t, index, want)
		for i, w := range index.Words {
			same.Bits(t, w.Count == want.Words[i].Count, true)
		}
	}
}
