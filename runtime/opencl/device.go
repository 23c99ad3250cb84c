package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/pool"
	"github.com/gokernel/gokernel/runtime/internal/staging"
)

// firstSize is small because Oclgrind's race detector spends time on every byte of the buffer.
const firstSize = 16 << 10

// A device has one in-order queue and one buffer, which is replaced when it must grow.
type device struct {
	hardware
	context, queue, buffer uintptr
	size                   uint64 // of the buffer
	arena                  *pool.Arena
	launching              sync.Mutex // for trays, which share the arguments of kernels
	staging.Couriers
}

func openDevice(h hardware) (*device, error) {
	properties := [...]uintptr{contextPlatform, h.platform, 0}
	context, err := create(&cl.createContext, uintptr(unsafe.Pointer(&properties)), 1, uintptr(unsafe.Pointer(&h.id)), 0, 0)
	if err != nil {
		return nil, err
	}
	d := &device{hardware: h, context: context, size: firstSize, arena: pool.NewArena(driver.MinAddr, firstSize)}
	d.Bus = d
	if d.queue, err = create(&cl.createQueue, context, h.id, 0); err == nil {
		d.buffer, err = create(&cl.createBuffer, context, memReadWrite, firstSize, 0)
	}
	if err != nil {
		cl.releaseContext.Call(context)
		return nil, err
	}
	return d, nil
}

func (d *device) Alloc(size uint64) (driver.Addr, error) {
	if addr, ok := d.arena.Alloc(size); ok {
		return addr, nil
	}
	limit, top := d.Memory&^(pool.Align-1), uint64(d.arena.Top())
	if size > limit-top {
		return 0, fmt.Errorf("%w: %d bytes more, with %d in use of the %d that %s allows in one buffer", driver.ErrOutOfMemory, size, top, limit, d.Name)
	}
	need := top + pool.RoundUp(size, pool.Align)
	// The spare room saves copying a large array again for the few bytes that follow it.
	err := d.grow(min(limit, max(2*d.size, pool.RoundUp(need+need/8, pool.Align))))
	if errors.Is(err, driver.ErrOutOfMemory) {
		err = d.grow(need)
	}
	if err != nil {
		return 0, fmt.Errorf("allocating %d bytes: %w", size, err)
	}
	addr, _ := d.arena.Alloc(size)
	return addr, nil
}

// grow moves the allocations to a larger buffer, at the same offsets. A driver may find
// a buffer's memory only when it is first used, so the old one stays until the copy is done.
func (d *device) grow(size uint64) error {
	buffer, err := create(&cl.createBuffer, d.context, memReadWrite, uintptr(size), 0)
	if err != nil {
		return err
	}
	err = cmp.Or(call(&cl.copyBuffer, d.queue, d.buffer, buffer, 0, 0, uintptr(d.arena.Top()), 0, 0, 0), d.Wait())
	if err != nil {
		cl.releaseBuffer.Call(buffer)
		return err
	}
	cl.releaseBuffer.Call(d.buffer)
	d.buffer, d.size = buffer, size
	d.arena.Extend(driver.Addr(size))
	return nil
}

func (d *device) Free(addr driver.Addr) { d.arena.Free(addr) }

// stages reports whether a copy goes through trays. But for a GPU, that would only add a copy.
func (d *device) stages(size int) bool { return d.GPU && d.Take(size) }

func (d *device) Write(dst driver.Addr, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	if d.stages(len(src)) {
		return d.Couriers.Write(dst, src)
	}
	return call(&cl.writeBuffer, d.queue, d.buffer, blocking, uintptr(dst), uintptr(len(src)), uintptr(unsafe.Pointer(&src[0])), 0, 0, 0)
}

func (d *device) Read(dst []byte, src driver.Addr) error {
	if len(dst) == 0 {
		return d.Wait()
	}
	if d.stages(len(dst)) {
		return d.Couriers.Read(dst, src)
	}
	return call(&cl.readBuffer, d.queue, d.buffer, blocking, uintptr(src), uintptr(len(dst)), uintptr(unsafe.Pointer(&dst[0])), 0, 0, 0)
}

func (d *device) Fill(dst driver.Addr, size uint64, value byte) error {
	pattern := [4]byte{value, value, value, value}
	width := uint64(len(pattern))
	if (uint64(dst)|size)%width != 0 {
		width = 1
	}
	return call(&cl.fillBuffer, d.queue, d.buffer, uintptr(unsafe.Pointer(&pattern)), uintptr(width), uintptr(dst), uintptr(size), 0, 0, 0)
}

func (d *device) Copy(dst, src driver.Addr, size uint64) error {
	return call(&cl.copyBuffer, d.queue, d.buffer, d.buffer, uintptr(src), uintptr(dst), uintptr(size), 0, 0, 0)
}

func (d *device) Wait() error { return call(&cl.finish, d.queue) }
