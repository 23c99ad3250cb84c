package memory

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/internal/fakedevice"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
)

const (
	read  = marshal.Follow
	write = marshal.Follow | marshal.Write
)

// A rig is a Device over a fake one. The test fails if it leaves memory allocated.
type rig struct {
	*Device
	fake  *fakedevice.Device
	types marshal.Types
	t     testing.TB
}

func newRig(t testing.TB) *rig {
	fake := new(fakedevice.Device)
	t.Cleanup(func() { want(t, "bytes left allocated", fake.Allocated, 0) })
	return &rig{Device: NewDevice(fake), fake: fake, types: marshal.Types{Use: write}, t: t}
}

func rootOf[T any](r *rig, s []T, use marshal.Use) marshal.Root {
	t := reflect.TypeFor[T]()
	return marshal.Root{Ptr: unsafe.Pointer(unsafe.SliceData(s)), Hi: int64(len(s)) * int64(t.Size()), Shape: r.types.Shape(t), Use: use}
}

func (r *rig) schema() marshal.Schema { return marshal.Schema{Shapes: r.types.Shapes} }

// run stages the roots, calls kernel and commits, unless kernel has discarded the stage.
func (r *rig) run(kernel func(*Stage), roots ...marshal.Root) *Stage {
	r.t.Helper()
	r.Lock()
	defer r.Unlock()
	s, err := r.Stage(r.schema(), roots)
	if err != nil {
		r.t.Fatal(err)
	}
	if kernel(s); s.image != nil {
		want(r.t, "Commit", s.Commit(), nil)
	}
	return s
}

func (r *rig) increment(addr driver.Addr, n int) {
	for i := range driver.Addr(n) {
		r.fake.Store(addr+8*i, r.fake.Load(addr+8*i)+1)
	}
}

// incrementAll adds one to each element, on the device.
func (r *rig) incrementAll(s []int64) *Stage {
	r.t.Helper()
	return r.run(func(stage *Stage) { r.increment(stage.Addr(0), len(s)) }, rootOf(r, s, write))
}

// keep is Keep until the test ends, if not before.
func keep(t testing.TB, values ...any) *Kept {
	k := Keep(values...)
	t.Cleanup(func() { want(t, "Close", k.Close(), nil) })
	return k
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func wantAll(t testing.TB, s []int64, v int64) {
	t.Helper()
	for i, got := range s {
		if got != v {
			t.Errorf("element %d = %d, want %d", i, got, v)
			return
		}
	}
}
