package driver_test

import (
	_ "embed"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/driver"
)

var (
	//go:embed testdata/kernels.ptx
	kernelsPTX string
	//go:embed testdata/kernels.cl
	kernelsOpenCL string

	kernels = driver.Source{PTX: kernelsPTX, OpenCL: kernelsOpenCL}
)

var drivers = []struct {
	name string
	open func(testing.TB) driver.Device
}{{"opencl", testenv.OpenCL}, {"cuda", testenv.CUDA}}

// onEachDriver holds every implementation to the same test.
func onEachDriver(t *testing.T, test func(*testing.T, driver.Device)) {
	for _, d := range drivers {
		t.Run(d.name, func(t *testing.T) { test(t, d.open(t)) })
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func build(t testing.TB, d driver.Device) driver.Program {
	t.Helper()
	p, err := d.Build(kernels)
	check(t, err)
	return p
}

func line(groups, lanes uint32) driver.Grid {
	return driver.Grid{Groups: [3]uint32{groups, 1, 1}, Lanes: [3]uint32{lanes, 1, 1}}
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

func upload[T any](t testing.TB, d driver.Device, s []T) driver.Addr {
	t.Helper()
	addr, err := d.Alloc(uint64(len(bytesOf(s))))
	check(t, err)
	if addr < driver.MinAddr || addr%256 != 0 {
		t.Fatalf("Alloc gave the address %#x", addr)
	}
	check(t, d.Write(addr, bytesOf(s)))
	return addr
}

func download[T any](t testing.TB, d driver.Device, addr driver.Addr, n int) []T {
	t.Helper()
	s := make([]T, n)
	check(t, d.Read(bytesOf(s), addr))
	return s
}
