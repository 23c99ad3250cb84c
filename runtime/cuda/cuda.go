// Package cuda runs PTX on NVIDIA GPUs through the driver API. It needs the
// display driver's library, which it loads on first use, and no toolkit.
//
// This package serves generated code and is not offered for import.
package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/native"
)

// Driver is the CUDA driver.
var Driver driver.Driver = cudaDriver{}

// minCapability is the major compute capability that generated PTX targets.
const minCapability = 5

type cudaDriver struct{}

func (cudaDriver) Name() string { return "cuda" }

func (cudaDriver) Devices() ([]driver.Info, error) {
	infos, err := discover()
	return slices.Clone(infos), err
}

func (cudaDriver) Open(index int) (driver.Device, error) {
	infos, err := discover()
	if err != nil {
		return nil, err
	}
	if err := driver.Usable(infos, index); err != nil {
		return nil, err
	}
	handle, err := deviceHandle(index)
	if err != nil {
		return nil, err
	}
	var ctx context
	if err := call(&cu.primaryCtxRetain, uintptr(unsafe.Pointer(&ctx)), handle); err != nil {
		return nil, fmt.Errorf("starting %s: %w", infos[index].Name, err)
	}
	return newDevice(ctx), nil
}

var discover = sync.OnceValues(func() ([]driver.Info, error) {
	if err := load(); errors.Is(err, native.ErrUnsupported) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("no CUDA driver (%w); with an NVIDIA GPU, install its display driver, or start the container with --gpus all", err)
	}
	const advice = "see whether nvidia-smi lists one, and whether CUDA_VISIBLE_DEVICES hides it"
	if err := call(&cu.init, 0); err != nil {
		return nil, fmt.Errorf("the CUDA driver cannot start a GPU (%w); %s", err, advice)
	}
	var count int32
	if err := call(&cu.deviceGetCount, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, errors.New("the CUDA driver finds no GPU; " + advice)
	}
	infos := make([]driver.Info, count)
	for i := range infos {
		infos[i] = describe(i)
	}
	return infos, nil
})

func deviceHandle(index int) (uintptr, error) {
	var handle int32
	err := call(&cu.deviceGet, uintptr(unsafe.Pointer(&handle)), uintptr(index))
	return uintptr(handle), err
}

// describe calls a GPU that does not answer unfit, so that the others keep their numbers.
func describe(index int) driver.Info {
	var (
		name                [256]byte
		memory              uint64
		units, major, minor int32
	)
	handle, err := deviceHandle(index)
	if err == nil {
		err = cmp.Or(
			call(&cu.deviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), handle),
			call(&cu.deviceTotalMem, uintptr(unsafe.Pointer(&memory)), handle),
			call(&cu.deviceGetAttribute, uintptr(unsafe.Pointer(&units)), attributeMultiprocessors, handle),
			call(&cu.deviceGetAttribute, uintptr(unsafe.Pointer(&major)), attributeCapabilityMajor, handle),
			call(&cu.deviceGetAttribute, uintptr(unsafe.Pointer(&minor)), attributeCapabilityMinor, handle),
		)
	}
	if err == nil && major < minCapability {
		err = fmt.Errorf("its compute capability is %d.%d, and kernels need %d.0", major, minor, minCapability)
	}
	const groupBytes = 48 << 10 // every GPU gives a kernel this much unasked
	return driver.Info{Name: native.GoString(name[:]), GPU: true, Units: int(units), Memory: memory, Unfit: err, GroupBytes: groupBytes, Waits: true}
}
