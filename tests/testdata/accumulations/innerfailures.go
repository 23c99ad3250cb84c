// Panics and exits in and around marked inner loops, and such loops that one thread has to run.
package innerfailures

import (
	"errors"
	"slices"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:reduce
func Gather(index [][]int, table, sums []int) (err error) {
	rows := 0
	defer func() { sums[len(sums)-1] = rows }()
	//gokernel:reduce
	for r, row := range index {
		sum := 0
		//gokernel:reduce
		for _, k := range row {
			sum += table[k]
		}
		sums[r] = sum
		rows++
	}
	return nil
}

var errEmpty = errors.New("a row is all zeros")

//gokernel:parallel
func Validate(rows [][]int) (int, error) {
	//gokernel:parallel
	for r, row := range rows {
		found := false
		//gokernel:reduce
		for _, v := range row {
			if v != 0 {
				found = true
			}
		}
		if !found {
			return r, errEmpty
		}
	}
	return -1, nil
}

type tally struct{ n, weighted int }

func (t *tally) add(v int) { t.n++; t.weighted += t.n * v }

// InOrder has marked loops that leave early, assign a variable, and count in an array.
//
//gokernel:parallel
func InOrder(rows [][]int, out [][4]int) {
	//gokernel:parallel
	for r, row := range rows {
		//gokernel:reduce
		for _, v := range row {
			if v == 90 {
				break
			}
			out[r][0] += v
		}
		//gokernel:parallel
		for c, v := range row {
			if v == 7 {
				out[r][1] = c
			}
		}
		var counts [4]int
		//gokernel:reduce
		for _, v := range row {
			counts[v&3]++
		}
		out[r][2] = counts[1]
	}
}

// Hidden accumulates in a callee.
//
//gokernel:parallel
func Hidden(rows [][]int, out []tally) {
	//gokernel:parallel
	for r, row := range rows {
		var t tally
		//gokernel:reduce
		for _, v := range row {
			t.add(v)
		}
		out[r] = t
	}
}

// Boxes allocates in a loop whose sum is regrouped all the same.
//
//gokernel:parallel
func Boxes(rows [][]int, boxes [][]*int, sums []float32) {
	//gokernel:parallel
	for r, row := range rows {
		//gokernel:reduce
		for c, v := range row {
			boxes[r][c] = &v
			sums[r] += 1 / float32(v+3)
		}
	}
}

func Check(t *testing.T) {
	rows, table := make([][]int, 5), make([]int, 100)
	for r := range rows {
		for c := range 600 - r*100 {
			rows[r] = append(rows[r], (c*7+r)%100)
			table[c%100] = c
		}
	}
	fallbacks(t, rows)

	at, err := ValidateKernel(t.Context(), append(slices.Clone(rows), make([]int, 70), rows[0], nil))
	same.Bits(t, []any{at, errors.Is(err, errEmpty)}, []any{5, true})

	// The first failure is neither in the first strand that fails, nor in a lane's first.
	rows[2][100], rows[2][257], rows[2][128], rows[3][0] = -1, -2, -3, -4
	got, want := make([]int, 6), make([]int, 6)
	same.Panic(t, GatherKernel(t.Context(), rows, table, got), func() { _ = Gather(rows, table, want) })
	same.Bits(t, []any{got[:3], got[5]}, []any{want[:3], want[5]})
}

func fallbacks(t *testing.T, rows [][]int) {
	got, want := make([][4]int, len(rows)), make([][4]int, len(rows))
	InOrder(rows, want)
	same.OK(t, InOrderKernel(t.Context(), rows, got))
	same.Bits(t, got, want)

	gotTallies, wantTallies := make([]tally, len(rows)), make([]tally, len(rows))
	Hidden(rows, wantTallies)
	same.OK(t, HiddenKernel(t.Context(), rows, gotTallies))
	same.Bits(t, gotTallies, wantTallies)

	var boxes [2][][]*int
	for _, row := range rows {
		boxes[0], boxes[1] = append(boxes[0], make([]*int, len(row))), append(boxes[1], make([]*int, len(row)))
	}
	sums, cpuSums := make([]float32, len(rows)), make([]float32, len(rows))
	same.OK(t, BoxesKernel(t.Context(), rows, boxes[0], sums))
	same.OK(t, BoxesKernel(gokernel.WithDevice(t.Context(), "cpu"), rows, boxes[1], cpuSums))
	same.Bits(t, []any{boxes[0], sums}, []any{boxes[1], cpuSums})
	Boxes(rows, boxes[1], make([]float32, len(rows)))
	same.Bits(t, boxes[0], boxes[1])
}
