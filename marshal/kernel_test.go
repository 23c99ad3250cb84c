package marshal

import (
	"bytes"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unsafe"
)

// A kernel is the memory of a fake one, which plain Go plays: room for an Image, and after it a heap that starts as garbage.
type kernel struct {
	*flat
	heap Heap
}

const imageRoom = 4 << 20

func newKernel(heapSize int) *kernel {
	k := &kernel{flat: new(flat)}
	k.grow(uint64(imageRoom + heapSize + wordSize))
	k.heap.Addr = k.base + imageRoom
	copy(k.at(k.heap.Addr), bytes.Repeat([]byte{0xA5}, heapSize))
	return k
}

// send sends an Image, which the caller releases.
func (k *kernel) send(t testing.TB, schema Schema, roots ...Root) trip {
	t.Helper()
	tr := trip{walk(t, schema, roots), k.flat, t}
	if size := tr.Layout(); size > imageRoom {
		t.Fatalf("%d bytes do not fit", size)
	}
	if err := tr.Send(k.flat, k.base); err != nil {
		t.Fatal(err)
	}
	return tr
}

// sendValue sends all that p reaches, for a kernel that knows the types of some values.
func (k *kernel) sendValue(t *testing.T, p any, schema Schema, dynamic ...any) trip {
	t.Helper()
	tr := k.send(t, schemaOf(p, schema, dynamic), rootAt(p))
	t.Cleanup(tr.Release)
	return tr
}

// schemaOf completes a schema. What p points to has the first shape.
func schemaOf(p any, schema Schema, dynamic []any) Schema {
	types := &Types{Use: readWrite}
	types.Shape(reflect.TypeOf(p).Elem())
	for _, v := range dynamic {
		schema.Types = append(schema.Types, types.Type(reflect.TypeOf(v)))
	}
	schema.Shapes = types.Shapes
	return schema
}

func rootAt(p any) Root {
	v := reflect.ValueOf(p)
	return Root{Ptr: v.UnsafePointer(), Hi: int64(v.Type().Elem().Size()), Use: readWrite}
}

func (k *kernel) alloc(size uintptr) uint64 {
	addr := k.heap.Addr + k.heap.Size
	k.heap.Size += uint64(size+wordSize-1) &^ (wordSize - 1)
	return addr
}

// words allocates an object with those contents.
func (k *kernel) words(words ...uint64) uint64 {
	addr := k.alloc(uintptr(len(words)) * wordSize)
	k.store(addr, words...)
	return addr
}

// list allocates listNodes whose values count down from n-1.
func (k *kernel) list(n int) (head uint64) {
	for i := range n {
		head = k.words(head, uint64(i))
	}
	return head
}

// makeIn is make in a kernel's heap, or else in Go's.
func makeIn[T any](k *kernel, n int) []T {
	if k == nil {
		return make([]T, n)
	}
	size := uintptr(n) * reflect.TypeFor[T]().Size()
	memory := k.at(k.alloc(size))
	clear(memory[:size])
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}

func (k *kernel) receive(tr trip, results ...Result) {
	tr.t.Helper()
	if err := tr.Receive(k.flat, k.heap, results...); err != nil {
		tr.t.Fatal(err)
	}
	if err := tr.Commit(k.flat); err != nil {
		tr.t.Fatal(err)
	}
}

func wantUnfit(t *testing.T, err error, reason string) {
	t.Helper()
	if unfit, ok := errors.AsType[*UnfitError](err); !ok || !strings.Contains(unfit.Reason, reason) {
		t.Errorf("error %v, want an UnfitError that says %q", err, reason)
	}
}

var litter [][]uint64

// collect frees what the collector cannot see, and overwrites it.
func collect() {
	runtime.GC()
	for i := range 4000 {
		garbage := make([]uint64, 1+i%100)
		for j := range garbage {
			garbage[j] = 0xA5A5A5A5A5A5A5A5
		}
		litter = append(litter[:i], garbage)
	}
}
