// Package unsafe reaches a slice's spare capacity without asking for it. What stays within the length sends none.
package unsafespare

import (
	"testing"
	"unsafe"

	"programs/same"
)

func third(p unsafe.Pointer) byte { return *(*byte)(unsafe.Add(p, 2)) }

// Each way has a loop of its own, since one would do for all.
//
//gokernel:parallel
func Reach(out [][5]int, b []byte, rows [][]byte) {
	for i := range out {
		out[i][0] = int(unsafe.Slice(unsafe.SliceData(b), len(out))[i])
	}
	for i, row := range rows {
		out[i][1] = int(third(unsafe.Pointer(&row[0])))
	}
	for i := range rows {
		out[i][2] = int((*(*[]uint32)(unsafe.Pointer(&rows[i])))[0])
	}
	for i := range out {
		out[i][3] = int(*unsafe.SliceData(b[:0]))
	}
	for i := range rows {
		*(*uint32)(unsafe.Pointer(&rows[i][0])) += 0x01020304
	}
}

//gokernel:parallel
func Within(out []int, rows [][]uint32, texts [][]byte) {
	for i, row := range rows {
		text := texts[i]
		out[i] = int(*(*uint16)(unsafe.Pointer(&row[0]))) +
			int(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(row))), 4*len(row))[i]) +
			int(unsafe.String(unsafe.SliceData(text), len(text))[i]+unsafe.String(&text[0], len(text))[0])
	}
}

func Check(t *testing.T) {
	run := func(reach func([][5]int, []byte, [][]byte)) []any {
		out, b, cells := make([][5]int, 3), []byte("abc"), []byte("the quick brown fox jump")
		reach(out, b[:1], [][]byte{cells[0:1:4], cells[8:9:12], cells[16:17:20]})
		return []any{out, cells}
	}
	same.Bits(t, run(func(out [][5]int, b []byte, rows [][]byte) { same.OK(t, ReachKernel(t.Context(), out, b, rows)) }), run(Reach))

	const spare = 1 << 20
	got, want := make([]int, 1), make([]int, 1)
	rows, texts := [][]uint32{append(make([]uint32, 0, spare), 7)}, [][]byte{append(make([]byte, 0, spare), 'a')}
	if in, _ := same.Moved(t, func() error { return WithinKernel(t.Context(), got, rows, texts) }); in >= spare {
		t.Errorf("%d bytes were sent", in)
	}
	Within(want, rows, texts)
	same.Bits(t, got, want)
}
