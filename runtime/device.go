package runtime

import (
	"bytes"

	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A device is an open device. The lock of its memory guards all of it.
type device struct {
	driver.Device
	name     choice.Device
	info     driver.Info
	memory   *memory.Device
	programs map[*plan.Func]built
	rooms    map[*plan.Loop]room // of the loops that have outgrown their first
	mailbox  mailbox
	params   []uint64 // reused by every launch
}

// A built is the outcome of compiling a program. A failure is as slow to repeat as a success.
type built struct {
	program driver.Program
	err     error
}

func newDevice(name choice.Device, info driver.Info, d driver.Device) *device {
	return &device{
		Device: d, name: name, info: info,
		memory: memory.NewDevice(d), programs: map[*plan.Func]built{}, rooms: map[*plan.Loop]room{}, mailbox: mailbox{device: d},
	}
}

func (d *device) program(f *plan.Func) (driver.Program, error) {
	b, ok := d.programs[f]
	if !ok {
		b.program, b.err = d.Build(driver.Source{PTX: f.PTX, OpenCL: f.OpenCL})
		d.programs[f] = b
	}
	return b.program, b.err
}

// A mailbox is where kernels leave what the host reads after a loop: the status
// and then the last few partial results, side by side so that one read gets both.
type mailbox struct {
	device   driver.Device
	status   driver.Addr
	contents []byte // the host's copy
	clean    bool   // the status on the device is known to be all ones
}

const (
	resultsOffset = 256 // leaves the results aligned as an allocation is
	resultsBytes  = 1 << 10
)

var cleanStatus = bytes.Repeat([]byte{0xff}, statusBytes)

func (m *mailbox) results() driver.Addr { return m.status + resultsOffset }

// reserve makes room for at least one partial result of this size.
func (m *mailbox) reserve(partial int64) error {
	size := resultsOffset + max(partial, resultsBytes)
	if size <= int64(len(m.contents)) {
		return nil
	}
	status, err := m.device.Alloc(uint64(size))
	if err != nil {
		return err
	}
	if m.status != 0 {
		m.device.Free(m.status)
	}
	m.status, m.contents, m.clean = status, make([]byte, size), false
	return nil
}

// reset clears the last failure, if there was one.
func (m *mailbox) reset() (err error) {
	if !m.clean {
		err = m.device.Write(m.status, cleanStatus)
		m.clean = err == nil
	}
	return err
}

// collect waits for the kernels. It returns their report, if any, and size bytes of results.
func (m *mailbox) collect(size int64, sites []plan.Site) (r *report, results []byte, err error) {
	if m.clean && size == 0 {
		return nil, nil, m.device.Wait()
	}
	contents := m.contents[:resultsOffset+size]
	if err := m.device.Read(contents, m.status); err != nil {
		return nil, nil, err
	}
	r = decodeStatus(contents[:statusBytes], sites)
	m.clean = r == nil
	return r, contents[resultsOffset:], nil
}
