// Package staging makes large copies between Go's memory and a GPU fast.
//
// A GPU reaches only page-locked memory. Drivers copy the rest through buffers
// of their own on one thread, at a fraction of what the bus can carry, and
// locking the caller's pages takes longer than the copy. So large copies go in
// chunks through a few page-locked buffers that are reused, on several goroutines.
package staging

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime/driver"
)

const (
	maxCouriers = 8
	maxChunk    = 4 << 20
	minChunk    = 512 << 10
	minStaged   = 4 << 20 // the driver makes smaller copies
)

// A Bus is what a driver does for staged copies.
type Bus interface {
	// Pin makes a Buffer that lasts as long as the device.
	Pin(size int) (Buffer, error)
	// Attach runs f on a goroutine that may use Buffers.
	Attach(f func() error) error
	// Wait returns when the device's earlier commands have finished.
	Wait() error
}

// A Buffer is page-locked memory, outside Go's heap, that makes one copy at a time.
type Buffer interface {
	Bytes() []byte
	// Send starts to copy its first size bytes to the device.
	Send(dst driver.Addr, size int) error
	// Fetch starts to fill its first size bytes from the device.
	Fetch(src driver.Addr, size int) error
	// Finish waits for the copy, if one was started.
	Finish() error
}

// Couriers make the large copies of one device, one copy at a time.
type Couriers struct {
	Bus  Bus
	made []*courier // as large copies need them
}

// A courier is one goroutine's pair of buffers: the host works on one while the GPU works on the other.
type courier [2]slot

type slot struct {
	Buffer
	deliver []byte // where the chunk being fetched belongs
}

// Take reports whether a copy of this size is for Write or Read. It is not if it
// is small, or if the system will lock no memory: the driver's own copy still works then.
func (c *Couriers) Take(size int) bool {
	for len(c.made) < wanted(size) {
		next := new(courier)
		for i := range next {
			var err error
			if next[i].Buffer, err = c.Bus.Pin(maxChunk); err != nil {
				return len(c.made) > 0
			}
		}
		c.made = append(c.made, next)
	}
	return wanted(size) > 0
}

func wanted(size int) int {
	if size < minStaged {
		return 0
	}
	return min(maxCouriers, runtime.GOMAXPROCS(0), size/(4*minChunk))
}

// Write is driver.Device.Write for a size that Take has accepted.
func (c *Couriers) Write(dst driver.Addr, src []byte) error {
	return c.copy(&transfer{host: src, addr: dst, start: (*slot).send})
}

// Read is driver.Device.Read for a size that Take has accepted.
func (c *Couriers) Read(dst []byte, src driver.Addr) error {
	return c.copy(&transfer{host: dst, addr: src, start: (*slot).fetch})
}

// A transfer is a copy whose chunks the couriers take in turn.
type transfer struct {
	host  []byte
	addr  driver.Addr
	start func(s *slot, chunk []byte, addr driver.Addr) error
	chunk int
	taken atomic.Int64 // chunks
}

// copy waits before and after, since buffers need not be ordered with the device's other commands.
func (c *Couriers) copy(t *transfer) error {
	if err := c.Bus.Wait(); err != nil {
		return err
	}
	const chunksEach = 4 // enough for a courier's two buffers to overlap
	couriers := c.made[:min(len(c.made), wanted(len(t.host)))]
	t.chunk = min(maxChunk, max(minChunk, len(t.host)/(chunksEach*len(couriers))&^(minChunk-1)))
	errs := make([]error, len(couriers))
	var wg sync.WaitGroup
	for i, each := range couriers {
		wg.Go(func() { errs[i] = c.Bus.Attach(func() error { return each.carry(t) }) })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func (c *courier) carry(t *transfer) (err error) {
	for turn := 0; err == nil; turn++ {
		offset := int(t.taken.Add(1)-1) * t.chunk
		if offset >= len(t.host) {
			break
		}
		s := &c[turn%len(c)]
		if err = s.finish(); err == nil {
			err = t.start(s, t.host[offset:min(offset+t.chunk, len(t.host))], t.addr+driver.Addr(offset))
		}
	}
	return cmp.Or(err, c[0].finish(), c[1].finish())
}

func (s *slot) send(chunk []byte, dst driver.Addr) error {
	return s.Send(dst, copy(s.Bytes(), chunk))
}

func (s *slot) fetch(chunk []byte, src driver.Addr) error {
	err := s.Fetch(src, len(chunk))
	if err == nil {
		s.deliver = chunk
	}
	return err
}

// finish completes the slot's copy, if it has one, and leaves it idle.
func (s *slot) finish() error {
	err := s.Finish()
	if err == nil {
		copy(s.deliver, s.Bytes())
	}
	s.deliver = nil
	return err
}
