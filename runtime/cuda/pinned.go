package cuda

import (
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/staging"
)

// A pinned tray has a stream of its own, so that it waits for no other's commands.
type pinned struct {
	memory *byte
	size   int
	queue
}

// Pin implements staging.Bus.
func (c context) Pin(size int) (staging.Tray, error) {
	p := &pinned{size: size, queue: queue{params: new(paramBlock)}}
	return p, c.do(func() error {
		if err := call(&cu.memHostAlloc, uintptr(unsafe.Pointer(&p.memory)), uintptr(size), 0); err != nil {
			return err
		}
		return call(&cu.streamCreate, uintptr(unsafe.Pointer(&p.stream)), streamNonBlocking)
	})
}

// Map implements driver.Mapper.
func (c context) Map(size int) ([]byte, driver.Addr, error) {
	var memory *byte
	var addr driver.Addr
	err := c.do(func() error {
		if err := call(&cu.memHostAlloc, uintptr(unsafe.Pointer(&memory)), uintptr(size), hostAllocDeviceMap); err != nil {
			return err
		}
		return call(&cu.memHostGetDevicePointer, uintptr(unsafe.Pointer(&addr)), uintptr(unsafe.Pointer(memory)), 0)
	})
	if err != nil {
		return nil, 0, err
	}
	return unsafe.Slice(memory, size), addr, nil
}

// Attach implements staging.Bus.
func (c context) Attach(f func() error) error { return c.do(f) }

func (p *pinned) Bytes() []byte { return unsafe.Slice(p.memory, p.size) }

func (p *pinned) Send(dst driver.Addr, src []byte) error {
	return call(&cu.copyInAsync, uintptr(dst), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), p.stream)
}

func (p *pinned) Fetch(dst []byte, src driver.Addr) error {
	return call(&cu.copyOutAsync, uintptr(unsafe.Pointer(&dst[0])), uintptr(src), uintptr(len(dst)), p.stream)
}

func (p *pinned) Launch(of driver.Program, kernel string, grid driver.Grid, params []uint64) error {
	return p.launch(of.(*program), kernel, grid, params)
}

func (p *pinned) Finish() error { return call(&cu.streamSynchronize, p.stream) }
