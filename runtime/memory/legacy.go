package memory

import (
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// ForHost is Scope.ForHost for kept values only.
func ForHost(reads, writes plan.Kinds) error { return new(Scope).ForHost(reads, writes) }

// ForHostRange is Scope.ForHostRange for kept values only.
func ForHostRange(p unsafe.Pointer, size int64, write bool) error {
	return new(Scope).ForHostRange(p, size, write)
}

// Stage is Scope.Stage for a caller that leaves only kept values on the device.
func (d *Device) Stage(schema marshal.Schema, roots []marshal.Root) (*Stage, error) {
	schema.ScalarStores = false
	return (&Scope{Once: true, closed: true}).Stage(d, schema, roots)
}
