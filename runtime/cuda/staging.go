package cuda

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
)

// The GPU reaches only page-locked memory. The driver copies the rest through
// buffers of its own on one thread, at a fraction of what the bus can carry, and
// locking the caller's pages takes longer than the copy. So large copies go in
// chunks through our own page-locked buffers, on several goroutines.
const (
	maxCouriers = 8
	maxChunk    = 4 << 20
	minChunk    = 512 << 10
	minStaged   = 4 << 20 // the driver makes smaller copies
)

// A courier is one goroutine's pair of buffers: the host works on one while the GPU works on the other.
type courier [2]stagingBuffer

type stagingBuffer struct {
	memory  *[maxChunk]byte // page-locked, outside Go's heap
	stream  uintptr
	deliver []byte // where the chunk being fetched belongs
}

// A move starts to copy one chunk through an idle buffer.
type move func(b *stagingBuffer, chunk []byte, addr driver.Addr) error

func (b *stagingBuffer) send(chunk []byte, dst driver.Addr) error {
	copy(b.memory[:], chunk)
	return call(&cu.copyInAsync, uintptr(dst), uintptr(unsafe.Pointer(b.memory)), uintptr(len(chunk)), b.stream)
}

func (b *stagingBuffer) fetch(chunk []byte, src driver.Addr) error {
	err := call(&cu.copyOutAsync, uintptr(unsafe.Pointer(b.memory)), uintptr(src), uintptr(len(chunk)), b.stream)
	if err == nil {
		b.deliver = chunk
	}
	return err
}

// finish completes the buffer's move, if it has one, and leaves it idle.
func (b *stagingBuffer) finish() error {
	err := call(&cu.streamSynchronize, b.stream)
	if err == nil {
		copy(b.deliver, b.memory[:])
	}
	b.deliver = nil
	return err
}

// couriersFor returns the couriers for a copy of this size. It returns none for
// a small one, or if the system will lock no memory: the driver's own copy still works then.
func (d *device) couriersFor(size int) []*courier {
	if size < minStaged {
		return nil
	}
	want := min(maxCouriers, runtime.GOMAXPROCS(0), size/(4*minChunk))
	for len(d.couriers) < want {
		c := new(courier)
		if d.do(c.allocate) != nil {
			return d.couriers
		}
		d.couriers = append(d.couriers, c)
	}
	return d.couriers[:want]
}

func (c *courier) allocate() error {
	var memory *[len(c)][maxChunk]byte
	if err := call(&cu.memHostAlloc, uintptr(unsafe.Pointer(&memory)), unsafe.Sizeof(*memory), 0); err != nil {
		return err
	}
	for i := range c {
		c[i].memory = &memory[i]
		if err := call(&cu.streamCreate, uintptr(unsafe.Pointer(&c[i].stream)), streamNonBlocking); err != nil {
			return err
		}
	}
	return nil
}

// copyStaged moves all of host to or from addr. The couriers' streams are not
// ordered with the default one, so it waits for that before, and for them after.
func (d *device) copyStaged(couriers []*courier, host []byte, addr driver.Addr, start move) error {
	if err := d.Wait(); err != nil {
		return err
	}
	const chunksEach = 4 // enough for a courier's two buffers to overlap
	t := transfer{host: host, addr: addr, start: start}
	t.chunk = min(maxChunk, max(minChunk, len(host)/(chunksEach*len(couriers))&^(minChunk-1)))
	errs := make([]error, len(couriers))
	var wg sync.WaitGroup
	for i, c := range couriers {
		wg.Go(func() { errs[i] = d.do(func() error { return c.carry(&t) }) })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

// A transfer is a copy whose chunks the couriers take in turn.
type transfer struct {
	host  []byte
	addr  driver.Addr
	start move
	chunk int
	taken atomic.Int64 // chunks
}

func (c *courier) carry(t *transfer) (err error) {
	for turn := 0; err == nil; turn++ {
		offset := int(t.taken.Add(1)-1) * t.chunk
		if offset >= len(t.host) {
			break
		}
		b := &c[turn%len(c)]
		if err = b.finish(); err == nil {
			err = t.start(b, t.host[offset:min(offset+t.chunk, len(t.host))], t.addr+driver.Addr(offset))
		}
	}
	return cmp.Or(err, c[0].finish(), c[1].finish())
}
