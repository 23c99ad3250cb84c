package memory

import (
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Scope holds what one call of a stub has left on its device. Its zero value is ready to use.
type Scope struct {
	// Once says that the call runs one loop at most once, so that little is worth leaving.
	Once bool
}

// Stage makes what the roots reach available to kernels on d, whose lock the caller holds.
func (s *Scope) Stage(d *Device, schema marshal.Schema, roots []marshal.Root) (*Stage, error) {
	return d.Stage(schema, roots)
}

// ForHost prepares for host code that may read and write any value of the given kinds.
func (s *Scope) ForHost(reads, writes plan.Kinds) error { return ForHost(reads, writes) }

// ForHostRange is ForHost for code that reads, and may also write, only the size bytes at p.
func (s *Scope) ForHostRange(p unsafe.Pointer, size int64, write bool) error {
	return ForHostRange(p, size, write)
}

// Zeroed says that the function has just made the size bytes at p, which hold these kinds.
func (s *Scope) Zeroed(p unsafe.Pointer, size int64, kinds plan.Kinds) {}

// Drop says that nobody will read the size bytes at p again.
func (s *Scope) Drop(p unsafe.Pointer, size int64) {}

// Close fetches what is only on the device, and frees the device's memory.
func (s *Scope) Close() error { return nil }

// Moved returns the bytes that have been copied for the scope outside its stages.
func (s *Scope) Moved() (in, out int64) { return 0, 0 }

// Idle reports whether claims have nothing to do.
func (s *Scope) Idle() bool { return !residents.inUse.Load() }

// Private is Zeroed for memory that only kernels, and code that claims it by address or by ForHost, can reach.
func (s *Scope) Private(p unsafe.Pointer, size int64, kinds plan.Kinds) {}

// ForStranger is ForHost for code that cannot reach private memory.
func (s *Scope) ForStranger(reads, writes plan.Kinds) error { return ForHost(reads, writes) }

// Copy copies size bytes on the device, if the newest contents of src are there. Otherwise it does nothing.
func (s *Scope) Copy(dst, src unsafe.Pointer, size int64) (done bool, err error) { return false, nil }

// Alloc reserves memory on d, whose lock the caller holds, making room if it must.
func (s *Scope) Alloc(d *Device, size uint64) (driver.Addr, error) { return d.driver.Alloc(size) }
