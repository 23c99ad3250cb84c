package cuda

import (
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/pool"
)

// A device sends its commands to the default stream of a GPU's primary context.
type device struct {
	context
	pool.Slabs
	couriers []*courier // made as large copies need them
}

func newDevice(ctx context) *device {
	return &device{context: ctx, Slabs: pool.Slabs{Supplier: ctx}}
}

func (d *device) Write(dst driver.Addr, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	if couriers := d.couriersFor(len(src)); len(couriers) > 0 {
		return d.copyStaged(couriers, src, dst, (*stagingBuffer).send)
	}
	return d.do(func() error {
		return call(&cu.copyIn, uintptr(dst), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)))
	})
}

func (d *device) Read(dst []byte, src driver.Addr) error {
	if len(dst) == 0 {
		return d.Wait()
	}
	if couriers := d.couriersFor(len(dst)); len(couriers) > 0 {
		return d.copyStaged(couriers, dst, src, (*stagingBuffer).fetch)
	}
	return d.do(func() error {
		return call(&cu.copyOut, uintptr(unsafe.Pointer(&dst[0])), uintptr(src), uintptr(len(dst)))
	})
}

func (d *device) Fill(dst driver.Addr, size uint64, value byte) error {
	return d.do(func() error { return call(&cu.fill, uintptr(dst), uintptr(value), uintptr(size), defaultStream) })
}

func (d *device) Copy(dst, src driver.Addr, size uint64) error {
	return d.do(func() error { return call(&cu.copyWithin, uintptr(dst), uintptr(src), uintptr(size), defaultStream) })
}
