package marshal

import (
	"reflect"
	"testing"
	"unsafe"
)

// A flat is a Memory whose addresses are those of its own bytes, so that plain Go can run on an Image in it.
type flat struct {
	data              []byte
	base              uint64
	writes, reads     int
	bytesIn, bytesOut int
}

func (f *flat) grow(size uint64) {
	if uint64(len(f.data)) >= size && f.data != nil {
		return
	}
	data := make([]byte, size+alignment)
	f.data = data[-uintptr(unsafe.Pointer(&data[0]))%alignment:][:size]
	f.base = uint64(uintptr(unsafe.Pointer(unsafe.SliceData(f.data))))
}

func (f *flat) at(addr uint64) []byte { return f.data[addr-f.base : len(f.data) : len(f.data)] }

func (f *flat) load(addr uint64) uint64 { return word(f.at(addr)) }

// store sets consecutive words.
func (f *flat) store(addr uint64, words ...uint64) {
	for i, w := range words {
		putWord(f.at(addr)[i*wordSize:], w)
	}
}

func (f *flat) Write(dst uint64, src []byte) error {
	f.writes++
	f.bytesIn += copy(f.at(dst)[:len(src)], src)
	return nil
}

func (f *flat) Read(dst []byte, src uint64) error {
	f.reads++
	f.bytesOut += copy(dst, f.at(src)[:len(dst)])
	return nil
}

// A trip is an Image that has been sent.
type trip struct {
	*Image
	*flat
	t testing.TB
}

func walk(t testing.TB, schema Schema, roots []Root) *Image {
	t.Helper()
	m, err := Walk(schema, roots)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func send(t testing.TB, shapes []Shape, roots ...Root) trip {
	t.Helper()
	tr := trip{walk(t, Schema{Shapes: shapes}, roots), new(flat), t}
	t.Cleanup(tr.Release)
	tr.grow(tr.Layout())
	if err := tr.Send(tr.flat, tr.flat.base); err != nil {
		t.Fatal(err)
	}
	return tr
}

func (tr trip) receive() {
	tr.t.Helper()
	if err := tr.Receive(tr.flat, Heap{}); err != nil {
		tr.t.Fatal(err)
	}
	if err := tr.Commit(tr.flat); err != nil {
		tr.t.Fatal(err)
	}
}

// copyOf returns the other side's copy of what a root points to.
func copyOf[T any](tr trip, root int) *T {
	return (*T)(unsafe.Pointer(&tr.at(tr.Addr(root))[0]))
}

func rootOf[T any](types *Types, p *T, use Use) Root {
	return Root{Ptr: unsafe.Pointer(p), Hi: int64(unsafe.Sizeof(*p)), Shape: types.Shape(reflect.TypeFor[T]()), Use: use}
}

func rootOfSlice[T any](types *Types, s []T, use Use) Root {
	root := rootOf(types, unsafe.SliceData(s), use)
	root.Hi *= int64(len(s))
	return root
}

// sendValue sends all that p reaches, with one Use throughout.
func sendValue[T any](t testing.TB, p *T, use Use) trip {
	t.Helper()
	types := &Types{Use: use}
	root := rootOf(types, p, use)
	return send(t, types.Shapes, root)
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// large is a number of bytes that goes directly, except under the race detector.
const large = 2 * shareSize

const readWrite = Follow | Write
