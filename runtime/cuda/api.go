package cuda

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/native"
)

// cu is the part of the driver API in use. Every function returns a CUresult.
var cu struct {
	init, getErrorName                                   native.Func
	deviceGetCount, deviceGet, deviceGetName             native.Func
	deviceGetAttribute, deviceTotalMem, primaryCtxRetain native.Func
	ctxPushCurrent, ctxPopCurrent                        native.Func
	memAlloc, memFree, memHostAlloc                      native.Func
	memHostGetDevicePointer                              native.Func
	copyIn, copyOut, copyInAsync, copyOutAsync           native.Func
	fill, copyWithin                                     native.Func
	streamCreate, streamSynchronize                      native.Func
	moduleLoadDataEx, moduleGetFunction, launchKernel    native.Func
}

// load binds cu. The names are those that cuda.h's macros expand to: without
// their _v2, the library has functions that take 32-bit addresses and sizes.
func load() error {
	library := "libcuda.so.1"
	if runtime.GOOS == "windows" {
		library = "nvcuda.dll"
	}
	return native.Load(library, native.Symbols{
		"cuInit":                       &cu.init,
		"cuGetErrorName":               &cu.getErrorName,
		"cuDeviceGetCount":             &cu.deviceGetCount,
		"cuDeviceGet":                  &cu.deviceGet,
		"cuDeviceGetName":              &cu.deviceGetName,
		"cuDeviceGetAttribute":         &cu.deviceGetAttribute,
		"cuDeviceTotalMem_v2":          &cu.deviceTotalMem,
		"cuDevicePrimaryCtxRetain":     &cu.primaryCtxRetain,
		"cuCtxPushCurrent_v2":          &cu.ctxPushCurrent,
		"cuCtxPopCurrent_v2":           &cu.ctxPopCurrent,
		"cuMemAlloc_v2":                &cu.memAlloc,
		"cuMemFree_v2":                 &cu.memFree,
		"cuMemHostAlloc":               &cu.memHostAlloc,
		"cuMemHostGetDevicePointer_v2": &cu.memHostGetDevicePointer,
		"cuMemcpyHtoD_v2":              &cu.copyIn,
		"cuMemcpyDtoH_v2":              &cu.copyOut,
		"cuMemcpyHtoDAsync_v2":         &cu.copyInAsync,
		"cuMemcpyDtoHAsync_v2":         &cu.copyOutAsync,
		"cuMemsetD8Async":              &cu.fill,
		"cuMemcpyDtoDAsync_v2":         &cu.copyWithin,
		"cuStreamCreate":               &cu.streamCreate,
		"cuStreamSynchronize":          &cu.streamSynchronize,
		"cuModuleLoadDataEx":           &cu.moduleLoadDataEx,
		"cuModuleGetFunction":          &cu.moduleGetFunction,
		"cuLaunchKernel":               &cu.launchKernel,
	})
}

// Constants of cuda.h.
const (
	errorOutOfMemory = 2

	attributeMultiprocessors = 16
	attributeCapabilityMajor = 75
	attributeCapabilityMinor = 76

	jitErrorLog     = 5
	jitErrorLogSize = 6

	hostAllocDeviceMap = 2

	defaultStream     = 0
	streamNonBlocking = 1

	launchEnd        = 0
	launchBuffer     = 1
	launchBufferSize = 2
)

// call calls a function of cu, and makes an error of its result.
//
//go:uintptrescapes
func call(f *native.Func, args ...uintptr) error {
	switch result := int32(f.Call(args...)); result {
	case 0:
		return nil
	case errorOutOfMemory:
		return fmt.Errorf("%s: %w", f.Name, driver.ErrOutOfMemory)
	default:
		return fmt.Errorf("%s: %s", f.Name, resultName(result))
	}
}

func resultName(result int32) string {
	var name *byte
	cu.getErrorName.Call(uintptr(result), uintptr(unsafe.Pointer(&name)))
	if name == nil {
		return fmt.Sprint("error ", result)
	}
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(name), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(name, n))
}
