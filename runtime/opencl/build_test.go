package opencl_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/opencl"
)

func storing(value byte) string {
	return fmt.Sprintf("kernel void put(global uchar *memory, ulong at) { memory[at] = %d; }", value)
}

// run builds a source from storing, and returns what its kernel stores.
func run(t *testing.T, d driver.Device, source string) byte {
	t.Helper()
	p, err := d.Build(driver.Source{OpenCL: source})
	if err != nil {
		t.Fatal(err)
	}
	addr, err := d.Alloc(1)
	if err != nil {
		t.Fatal(err)
	}
	one := [3]uint32{1, 1, 1}
	if err := p.Launch("put", driver.Grid{Groups: one, Lanes: one}, []uint64{uint64(addr)}); err != nil {
		t.Fatal(err)
	}
	var got [1]byte
	if err := d.Read(got[:], addr); err != nil {
		t.Fatal(err)
	}
	return got[0]
}

func TestBuildUsesTheCache(t *testing.T) {
	d := testenv.OpenCL(t) // first, so that the driver's own cache stays where it is
	opencl.UseCacheDir(t, t.TempDir())
	defer opencl.AsGPU(d)()
	loadFirst, _ := opencl.CachedBinary(d, storing(1))
	loadSecond, storeSecond := opencl.CachedBinary(d, storing(2))
	if got := run(t, d, storing(1)); got != 1 || loadFirst() == nil {
		t.Fatalf("the kernel stored %d, want 1, and %d bytes were cached", got, len(loadFirst()))
	}

	storeSecond(loadFirst())
	if got := run(t, d, storing(2)); got != 1 {
		t.Errorf("the kernel stored %d, want 1 from the binary that was put in its entry", got)
	}

	foreign := bytes.Repeat([]byte("not this driver's format "), 10)
	storeSecond(foreign)
	if got := run(t, d, storing(2)); got != 2 {
		t.Errorf("after a rejected binary the kernel stored %d, want 2", got)
	}
	if bytes.Equal(loadSecond(), foreign) {
		t.Error("the rejected binary is still cached")
	}
}
