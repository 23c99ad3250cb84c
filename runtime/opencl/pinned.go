package opencl

import (
	"cmp"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/native"
	"github.com/gokernel/gokernel/runtime/internal/staging"
)

// A pinned tray is a buffer that the driver allocates on the host, mapped for good. Its
// commands go to the device's one queue, since two queues may not write one buffer at once.
type pinned struct {
	device *device
	memory []byte
	event  uintptr // of its latest copy, or 0
}

// Pin implements staging.Bus.
func (d *device) Pin(size int) (staging.Tray, error) {
	buffer, err := create(&cl.createBuffer, d.context, memReadWrite|memAllocHostPtr, uintptr(size), 0)
	if err != nil {
		return nil, err
	}
	mapped, err := create(&cl.mapBuffer, d.queue, buffer, blocking, mapRead|mapWrite, 0, uintptr(size), 0, 0, 0)
	if err != nil {
		cl.releaseBuffer.Call(buffer)
		return nil, err
	}
	return &pinned{device: d, memory: unsafe.Slice(*(**byte)(unsafe.Pointer(&mapped)), size)}, nil
}

// Attach implements staging.Bus. OpenCL serves any thread.
func (*device) Attach(f func() error) error { return f() }

func (p *pinned) Bytes() []byte { return p.memory }

func (p *pinned) Send(dst driver.Addr, src []byte) error  { return p.start(&cl.writeBuffer, dst, src) }
func (p *pinned) Fetch(dst []byte, src driver.Addr) error { return p.start(&cl.readBuffer, src, dst) }

func (p *pinned) Launch(of driver.Program, kernel string, grid driver.Grid, params []uint64) error {
	p.device.launching.Lock()
	defer p.device.launching.Unlock()
	return of.Launch(kernel, grid, params)
}

func (p *pinned) start(enqueue *native.Func, addr driver.Addr, host []byte) error {
	d, earlier := p.device, p.event
	err := call(enqueue, d.queue, d.buffer, 0, uintptr(addr), uintptr(len(host)), uintptr(unsafe.Pointer(&host[0])), 0, 0, uintptr(unsafe.Pointer(&p.event)))
	if err == nil && earlier != 0 {
		err = call(&cl.releaseEvent, earlier)
	}
	return cmp.Or(err, call(&cl.flush, d.queue))
}

func (p *pinned) Finish() error {
	if p.event == 0 {
		return nil
	}
	err := cmp.Or(call(&cl.waitForEvents, 1, uintptr(unsafe.Pointer(&p.event))), call(&cl.releaseEvent, p.event))
	p.event = 0
	return err
}
