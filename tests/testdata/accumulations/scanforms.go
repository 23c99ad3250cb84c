// Exact scans in every form: each operator, extremes with companions, several updates,
// inner loops, fields and elements, downward loops and nests.
package scanforms

import (
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

type Row struct {
	Product, Parity, Union, Common uint32
	Low                            int32
	All, Any                       bool
}

//gokernel:reduce
func Operators(rows []Row, x []int32) Row {
	r := Row{Product: 3, Parity: 5, Common: 1<<32 - 1, Low: 900, All: true}
	for i, v := range x {
		r.Product *= uint32(v) | 1
		r.Parity ^= uint32(v)
		r.Union |= 1 << (i / 1000)
		r.Common &^= 1 << (i / 1500)
		r.Low = min(r.Low, v+int32(len(x)-i))
		r.All = r.All && v != 77
		if v == 78 {
			r.Any = true
		}
		rows[i] = r
	}
	return r
}

//gokernel:reduce
func Records(first, last []int32, x []int32) (high, low int32, at int) {
	where := -1
	for i, v := range x {
		first[i] = int32(at)
		if v > high {
			high, at = v, i
		}
		if v <= low {
			low = v
			where = i
		}
		last[i] = int32(where)
	}
	return
}

type Table struct {
	Cells  []int32
	Used   int
	Totals [2]int64
}

//gokernel:reduce
func (t *Table) Expand(x []int32, side int) {
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] < 0 {
			continue
		}
		for j := range x[i] % 3 {
			t.Cells[t.Used] = x[i] + j
			t.Used++
		}
		totals := &t.Totals
		totals[side] -= int64(x[i])
		totals[side] = 3 + totals[side]
		x[i] = int32(totals[side])
	}
}

//gokernel:reduce dims=2
func Cumulate(grid [][5]int32) (s int32) {
	for i := range grid {
		for j := range 5 {
			grid[i][j], s = s, s+grid[i][j]
		}
	}
	return s
}

type Item struct{ Offset, Size int }

func padded(size int) int { return (size + 7) &^ 7 }

//gokernel:reduce
func Lay(items []Item) (end int) {
	for i := range items {
		item := &items[i]
		item.Offset = end
		end += padded(item.Size)
	}
	return end
}

//gokernel:reduce types=int32
func Jumps[T int32 | uint8](sums, x []T) (s T) {
rows:
	for i, v := range x {
		const rounds = 4
		spare, step := v/3, v%5
		for j := T(0); j < rounds; j++ {
			switch {
			case j == step:
				continue rows
			case j > v:
				s += j
				fallthrough
			default:
				s++
			}
			sums[i] = s + spare
		}
	}
	return s
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 300, size()} {
		x, grid, items := make([]int32, n), make([][5]int32, n), make([]Item, n)
		for i := range x {
			x[i] = r.Int32N(int32(200+i/50)) - 100 - int32(i/100)
			grid[i][i%5], items[i].Size = x[i], r.IntN(40)
		}

		rows, wantRows := make([]Row, n), make([]Row, n)
		row, err := OperatorsKernel(t.Context(), rows, x)
		same.OK(t, err)
		same.Bits(t, []any{row, rows}, []any{Operators(wantRows, x), wantRows})

		got, want := make([]int32, 2*n), make([]int32, 2*n)
		high, low, at, err := RecordsKernel(t.Context(), got[:n], got[n:], x)
		same.OK(t, err)
		wantHigh, wantLow, wantAt := Records(want[:n], want[n:], x)
		same.Bits(t, []any{high, low, at, got}, []any{wantHigh, wantLow, wantAt, want})

		s, err := JumpsKernel(t.Context(), got, x)
		same.OK(t, err)
		same.Bits(t, []any{s, got}, []any{Jumps(want, x), want})

		table, wantTable := Table{make([]int32, 2*n+2), 2, [2]int64{4, 5}}, Table{make([]int32, 2*n+2), 2, [2]int64{4, 5}}
		wantX := slices.Clone(x)
		same.OK(t, table.ExpandKernel(t.Context(), x, 1))
		wantTable.Expand(wantX, 1)
		same.Bits(t, []any{table, x}, []any{wantTable, wantX})

		wantGrid := slices.Clone(grid)
		s, err = CumulateKernel(t.Context(), grid)
		same.OK(t, err)
		same.Bits(t, []any{s, grid}, []any{Cumulate(wantGrid), wantGrid})

		wantItems := slices.Clone(items)
		end, err := LayKernel(t.Context(), items)
		same.OK(t, err)
		same.Bits(t, []any{end, items}, []any{Lay(wantItems), wantItems})
	}
}

// size is several blocks on the CPU, unless the device is a simulator.
func size() int {
	if testing.Short() {
		return 2500
	}
	return 26_001
}
