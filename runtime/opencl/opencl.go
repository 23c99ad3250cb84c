// Package opencl runs OpenCL C on any OpenCL 1.2 device. It loads the system's
// OpenCL library on first use, and needs no SDK.
//
// OpenCL 1.2 has no pointers between buffers, so all of a device's data lives
// in one, which every kernel gets as its first parameter. An address is an offset into it.
//
// This package serves generated code and is not offered for import.
package opencl

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/native"
)

// Driver is the OpenCL driver. It lists the devices that are fit before the others, and GPUs first among each.
var Driver driver.Driver = openclDriver{}

type openclDriver struct{}

func (openclDriver) Name() string { return "opencl" }

func (openclDriver) Devices() ([]driver.Info, error) {
	found, err := discover()
	return infos(found), err
}

func (openclDriver) Open(index int) (d driver.Device, err error) {
	found, err := discover()
	if err != nil {
		return nil, err
	}
	if err := driver.Usable(infos(found), index); err != nil {
		return nil, err
	}
	native.KeepSignals(func() { d, err = openDevice(found[index]) })
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", found[index].Name, err)
	}
	return d, nil
}

func infos(found []hardware) (infos []driver.Info) {
	for _, h := range found {
		infos = append(infos, h.Info)
	}
	return infos
}

var discover = sync.OnceValues(func() (found []hardware, err error) {
	native.KeepSignals(func() {
		if err = load(); err == nil {
			found = listHardware()
		}
	})
	const advice = "install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian: pocl-opencl-icd)"
	switch {
	case errors.Is(err, native.ErrUnsupported):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("no OpenCL library (%w); %s", err, advice)
	case len(found) == 0:
		return nil, fmt.Errorf("the OpenCL library finds no device; %s; on Linux a driver needs its .icd file in /etc/OpenCL/vendors", advice)
	}
	return found, nil
})

func listHardware() (found []hardware) {
	platforms := list(func(room uintptr, ids *uintptr, count *uint32) error {
		return call(&cl.getPlatformIDs, room, uintptr(unsafe.Pointer(ids)), uintptr(unsafe.Pointer(count)))
	})
	for _, platform := range platforms {
		ids := list(func(room uintptr, ids *uintptr, count *uint32) error {
			return call(&cl.getDeviceIDs, platform, typeAll, room, uintptr(unsafe.Pointer(ids)), uintptr(unsafe.Pointer(count)))
		})
		for _, id := range ids {
			found = append(found, describe(platform, id))
		}
	}
	slices.SortStableFunc(found, func(a, b hardware) int { return a.rank() - b.rank() })
	return found
}

// list asks for the number of some objects and then for the objects. OpenCL
// reports an empty list as an error, and one broken driver must not hide the others.
func list(get func(room uintptr, ids *uintptr, count *uint32) error) []uintptr {
	var count uint32
	if get(0, nil, &count) != nil || count == 0 {
		return nil
	}
	ids := make([]uintptr, count)
	if get(uintptr(count), &ids[0], nil) != nil {
		return nil
	}
	return ids
}
