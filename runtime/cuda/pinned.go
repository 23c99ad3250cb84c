package cuda

import (
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/staging"
)

// A pinned buffer has a stream of its own, so that it waits for no other's copy.
type pinned struct {
	memory *byte
	size   int
	stream uintptr
}

// Pin implements staging.Bus.
func (c context) Pin(size int) (staging.Buffer, error) {
	p := &pinned{size: size}
	return p, c.do(func() error {
		if err := call(&cu.memHostAlloc, uintptr(unsafe.Pointer(&p.memory)), uintptr(size), 0); err != nil {
			return err
		}
		return call(&cu.streamCreate, uintptr(unsafe.Pointer(&p.stream)), streamNonBlocking)
	})
}

// Attach implements staging.Bus.
func (c context) Attach(f func() error) error { return c.do(f) }

func (p *pinned) Bytes() []byte { return unsafe.Slice(p.memory, p.size) }

func (p *pinned) Send(dst driver.Addr, size int) error {
	return call(&cu.copyInAsync, uintptr(dst), uintptr(unsafe.Pointer(p.memory)), uintptr(size), p.stream)
}

func (p *pinned) Fetch(src driver.Addr, size int) error {
	return call(&cu.copyOutAsync, uintptr(unsafe.Pointer(p.memory)), uintptr(src), uintptr(size), p.stream)
}

func (p *pinned) Finish() error { return call(&cu.streamSynchronize, p.stream) }
