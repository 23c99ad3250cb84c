// Filters of every kind that a device treats differently: few or many elements an iteration, with pointers or without.
package spools

import (
	"slices"
	"strconv"
	"testing"

	"programs/same"

	"github.com/gokernel/gokernel"
)

//gokernel:reduce
func Odd(out, x []int32, by int32) []int32 {
	for _, v := range x {
		if v&1 == 1 {
			out = append(out, v*by)
		}
	}
	return out
}

//gokernel:reduce
func Pairs(out *[]byte, x []int32) (signs []struct{}, sum int32) {
	for _, v := range x {
		if v > 30 {
			*out = append(*out, byte(v), 1, 2)
		}
		if sum += v; v%4 == 0 {
			*out = append(*out, 3, 4, byte(1000/(v+200)))
			signs = append(signs, struct{}{})
		}
	}
	return signs, sum
}

//gokernel:reduce
func Spread(out, x []int32) []int32 {
	for i, v := range x {
		for k := range v % 3 {
			out = append(out, k/(v-199))
		}
		if v > 80 {
			out = append(out, x[i/2:i/2+i%5]...)
		}
	}
	return out
}

type Note struct {
	Text   string
	Source *int32
	Before *int
}

//gokernel:reduce
func Notes(x []int32) (notes []Note) {
	sum := 0
	for i := range x {
		if before := sum; before%3 == 0 {
			notes = append(notes, Note{strconv.Itoa(before), &x[i], &before})
		}
		sum += int(x[i])
	}
	return notes
}

// Halves appends in a function that stays one.
//
//gokernel:reduce
func Halves(x []int32) (out []int32) {
	for _, v := range x {
		var split func(n int32)
		split = func(n int32) {
			if n > 70 {
				split(n / 2)
				out = append(out, n)
				split(n - 9)
			}
		}
		split(v)
	}
	return out
}

func Check(t *testing.T) {
	sizes := []int{1, 4096, 70_001}
	if testing.Short() {
		sizes = []int{4200}
	}
	for _, n := range sizes {
		x := make([]int32, n)
		for i := range x {
			x[i] = int32((i*i+i/7)%199 - 90)
		}
		for _, room := range []int{1, 42, 6*n + 1} {
			got, want := slices.Repeat([]int32{-1}, room), slices.Repeat([]int32{-1}, room)
			odd, err := OddKernel(t.Context(), got[:1], x, 3)
			same.OK(t, err)
			same.Bits(t, []any{odd, got}, []any{Odd(want[:1], x, 3), want})

			few := x[:min(n, 1500)]
			spread, err := SpreadKernel(t.Context(), got[:1], few)
			same.OK(t, err)
			same.Bits(t, []any{spread, got}, []any{Spread(want[:1], few), want})

			all, wantAll := make([]byte, room), make([]byte, room)
			pairs, wantPairs := all[:1], wantAll[:1]
			signs, sum, err := PairsKernel(t.Context(), &pairs, x)
			same.OK(t, err)
			wantSigns, wantSum := Pairs(&wantPairs, x)
			same.Bits(t, []any{pairs, all, len(signs), sum}, []any{wantPairs, wantAll, len(wantSigns), wantSum})
		}

		notes, err := NotesKernel(t.Context(), x[:min(n, 1500)])
		same.OK(t, err)
		same.Bits(t, notes, Notes(x[:min(n, 1500)]))

		halves, err := HalvesKernel(t.Context(), x[:min(n, 600)])
		same.OK(t, err)
		same.Bits(t, halves, Halves(x[:min(n, 600)]))

		room := make([]int32, n)
		kept := gokernel.Keep(x, room)
		odd, err := OddKernel(t.Context(), room[:0], x, 5)
		same.OK(t, err)
		odd, err = OddKernel(t.Context(), odd[:len(odd)/2], x, 7)
		same.OK(t, err)
		same.OK(t, kept.Close())
		want := Odd(nil, x, 5)
		same.Bits(t, slices.Concat(odd), slices.Concat(Odd(want[:len(want)/2], x, 7)))

		// A panic cuts the output inside its iteration.
		x[n*2/3] = -200
		var pairs, wantPairs []byte
		_, _, err = PairsKernel(t.Context(), &pairs, x)
		same.Panic(t, err, func() { Pairs(&wantPairs, x) })
		same.Bits(t, pairs, wantPairs)
	}
}
