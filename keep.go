package gokernel

import (
	"github.com/gokernel/gokernel/runtime/check"
	"github.com/gokernel/gokernel/runtime/memory"
)

// Kept is a set of values that stay on a device between calls.
//
// Stubs always see the newest contents of kept values: on any device, on the
// CPU and in their host code. Only code outside stubs needs Fetch and Update.
// With GOKERNEL_CHECK=1, a stub fails if the host has changed them without Update.
type Kept struct {
	values  *memory.Kept
	checked *check.Keeper
}

// Keep has the memory that the values point to, such as the elements of slices,
// stay on the device after a stub has sent it there:
//
//	kept := gokernel.Keep(x, y)
//	for range 100 {
//		if err := SaxpyKernel(ctx, 2, x, y); err != nil {
//			return errors.Join(err, kept.Close())
//		}
//	}
//	return kept.Close() // y now holds the result
func Keep(values ...any) *Kept { return &Kept{memory.Keep(values...), check.Keep(values...)} }

// Fetch brings the results of earlier calls to the host. The values stay kept.
func (k *Kept) Fetch() error { return k.values.Fetch() }

// Update says that the host has changed the values, so that the next call sends
// them again. It discards results that have not been fetched.
func (k *Kept) Update() {
	k.values.Update()
	k.checked.Update()
}

// Close fetches the results and frees the device's copies.
func (k *Kept) Close() error {
	k.checked.Close()
	return k.values.Close()
}
