// A loop that depends on the addresses of the caller's memory runs on the host. Other uses of uintptr stay on the device.
//
// in order
package addresses

import (
	"crypto/rc4"
	"slices"
	"testing"
	"unsafe"

	"programs/same"
)

type Cell struct{ A, B, C int }

func addressOf(c *Cell) uintptr { return uintptr(unsafe.Pointer(c)) }

//gokernel:parallel
func Locate(out [][4]uintptr, cells []*Cell) {
	for i, c := range cells {
		out[i][0] = addressOf(c)
	}
	for i, c := range cells {
		out[i][1] = (addressOf(c) - addressOf(cells[0])) / unsafe.Sizeof(*c)
	}
	for i, c := range cells {
		out[i][2] = addressOf(c) & 0xffff
	}
	for i, c := range cells {
		if addressOf(c) < addressOf(cells[1]) {
			out[i][3] = 1
		}
	}
}

//gokernel:parallel
func Harmless(out []int, cells []Cell, rows [][]byte, seen []map[int]int) {
	for i := range out {
		at, row := addressOf(&cells[i]), rows[i]
		out[i] = int(at&7+at%4+-at&3+at-addressOf(&cells[0])) + int(at)%8
		out[i] += *(*int)(unsafe.Pointer((uintptr(unsafe.Pointer(&cells[i].A)) + 9) &^ 7))
		if at != 0 && at == addressOf(&cells[1]) {
			out[i]++
		}
		new(rc4.Cipher).XORKeyStream(row[:2], row[2:])
		rows[i] = slices.Insert(row[:3], 1, row[0:1]...)
		seen[i][i]++
	}
}

func Check(t *testing.T) {
	pool := make([]Cell, 16)
	cells := []*Cell{&pool[5], &pool[10], &pool[0], &pool[15]}
	got, want := make([][4]uintptr, 4), make([][4]uintptr, 4)
	same.OK(t, LocateKernel(t.Context(), got, cells))
	Locate(want, cells)
	same.Bits(t, got, want)

	run := func(harmless func([]int, []Cell, [][]byte, []map[int]int)) []any {
		out, rows, seen := make([]int, 2), [][]byte{{1, 2, 4, 8}, {3, 5, 9, 17}}, []map[int]int{{}, {}}
		harmless(out, []Cell{{1, 2, 3}, {4, 5, 6}}, rows, seen)
		return []any{out, rows, seen}
	}
	same.Bits(t, run(func(out []int, cells []Cell, rows [][]byte, seen []map[int]int) {
		same.Parallel(t, func() error { return HarmlessKernel(t.Context(), out, cells, rows, seen) })
	}), run(Harmless))
}
