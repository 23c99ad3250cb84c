package runtime

import (
	"bytes"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A mailbox is where kernels leave what the host reads after a loop: the status
// and then the last few partial results, side by side so that one read gets both.
type mailbox struct {
	device   driver.Device
	status   driver.Addr
	contents []byte // the host's copy
	clean    bool   // the status on the device is known to be all ones

	// Small results go straight to the host if they can, so that a loop which cannot fail needs no read.
	mapped     []byte
	mappedAddr driver.Addr
	direct     bool // those of this loop do
}

const (
	resultsOffset = 256 // leaves the results aligned as an allocation is
	resultsBytes  = 1 << 10
	maxDirect     = 64 // each store crosses the bus by itself
)

var cleanStatus = bytes.Repeat([]byte{0xff}, statusBytes)

func newMailbox(d driver.Device) mailbox {
	m := mailbox{device: d}
	if mapper, ok := d.(driver.Mapper); ok {
		m.mapped, m.mappedAddr, _ = mapper.Map(resultsBytes) // it can do without
	}
	return m
}

func (m *mailbox) results() driver.Addr {
	if m.direct {
		return m.mappedAddr
	}
	return m.status + resultsOffset
}

// reserve makes room for at least one partial result of this size.
func (m *mailbox) reserve(partial int64) error {
	m.direct = m.mapped != nil && partial <= maxDirect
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
	contents := m.contents[:resultsOffset+size]
	if results = contents[resultsOffset:]; m.direct {
		contents, results = contents[:statusBytes], m.mapped[:size]
	}
	if m.clean && (m.direct || size == 0) {
		return nil, results, m.device.Wait()
	}
	if err := m.device.Read(contents, m.status); err != nil {
		return nil, nil, err
	}
	r = decodeStatus(contents[:statusBytes], sites)
	m.clean = r == nil
	return r, results, nil
}
