package opencl_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/opencl"
)

func TestLargeCopiesThroughPinnedBuffers(t *testing.T) {
	d := testenv.OpenCL(t)
	defer opencl.AsGPU(d)()
	const size = 9<<20 + 13
	want, got := make([]byte, size), make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(want) // never fails
	addr, err := d.Alloc(size + 1)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Free(addr)
	if err := errors.Join(d.Write(addr+1, want), d.Read(got, addr+1)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("what was written does not come back")
	}
}
