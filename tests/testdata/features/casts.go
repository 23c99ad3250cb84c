// The conversions that packages make with unsafe, on the host's memory and on the kernel's own.
package casts

import (
	"slices"
	"testing"
	"unsafe"

	"programs/same"
)

type Point struct{ X, Y float32 }

type Size struct{ W, H float32 }

type Row struct {
	Bits, Word, Stepped uint32
	Text, View          string
	Halves              [2]uint16
}

func at(p unsafe.Pointer, i int) *uint32 { return (*uint32)(unsafe.Add(p, 4*i)) }

//gokernel:parallel
func Numbers(rows []Row, raw []byte, words []uint32) {
	for i := range rows {
		r, x := &rows[i], float32(i)+0.5
		r.Bits = *(*uint32)(unsafe.Pointer(&x))
		r.Word = *(*uint32)(unsafe.Pointer(&raw[i]))
		r.Stepped = *(*uint32)(unsafe.Pointer(uintptr(unsafe.Pointer(&words[0])) + uintptr(i)*unsafe.Sizeof(words[0])))
		r.Halves = *(*[2]uint16)(unsafe.Pointer(&r.Bits))
		r.View = unsafe.String(&raw[i], 3)
		unsafe.Slice((*byte)(unsafe.Pointer(&words[i])), 4)[1] = byte(i)
	}
}

//gokernel:parallel
func Records(rows []Row, points []Point, texts [][]byte, words []uint32) {
	for i := range rows {
		points[i].X = 1
		(*Size)(unsafe.Pointer(&points[i])).W += 2
		points[i].Y += points[i].X
		b := texts[i]
		rows[i].Text = *(*string)(unsafe.Pointer(&b)) + "."
		*at(unsafe.Pointer(unsafe.SliceData(words)), i) += 5
	}
}

func Check(t *testing.T) {
	raw := []byte("the quick brown fox")
	texts := slices.Collect(slices.Chunk(raw, 2))
	got, want := make([]Row, 8), make([]Row, 8)
	gotWords := []uint32{1 << 20, 2, 3, 4, 5, 6, 7, 1 << 31}
	wantWords := slices.Clone(gotWords)
	gotPoints, wantPoints := make([]Point, 8), make([]Point, 8)

	same.OK(t, NumbersKernel(t.Context(), got, raw, gotWords))
	same.OK(t, RecordsKernel(t.Context(), got, gotPoints, texts, gotWords))
	Numbers(want, raw, wantWords)
	Records(want, wantPoints, texts, wantWords)
	same.Bits(t, []any{got, gotWords, gotPoints}, []any{want, wantWords, wantPoints})
}
