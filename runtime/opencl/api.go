package opencl

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/native"
)

// cl is the part of OpenCL 1.2 in use.
var cl struct {
	getPlatformIDs, getDeviceIDs, getDeviceInfo             native.Func
	createContext, releaseContext, createQueue, finish      native.Func
	flush, waitForEvents, releaseEvent                      native.Func
	createBuffer, releaseBuffer, mapBuffer                  native.Func
	readBuffer, writeBuffer, copyBuffer, fillBuffer         native.Func
	createFromSource, createFromBinary, buildProgram        native.Func
	getProgramInfo, getProgramBuildInfo, releaseProgram     native.Func
	createKernel, getKernelInfo, setKernelArg, launchKernel native.Func
}

func load() error {
	library := "libOpenCL.so.1"
	switch runtime.GOOS {
	case "darwin":
		library = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	case "windows":
		library = "OpenCL.dll"
	}
	return native.Load(library, native.Symbols{
		"clGetPlatformIDs":          &cl.getPlatformIDs,
		"clGetDeviceIDs":            &cl.getDeviceIDs,
		"clGetDeviceInfo":           &cl.getDeviceInfo,
		"clCreateContext":           &cl.createContext,
		"clReleaseContext":          &cl.releaseContext,
		"clCreateCommandQueue":      &cl.createQueue,
		"clFinish":                  &cl.finish,
		"clFlush":                   &cl.flush,
		"clWaitForEvents":           &cl.waitForEvents,
		"clReleaseEvent":            &cl.releaseEvent,
		"clEnqueueMapBuffer":        &cl.mapBuffer,
		"clCreateBuffer":            &cl.createBuffer,
		"clReleaseMemObject":        &cl.releaseBuffer,
		"clEnqueueReadBuffer":       &cl.readBuffer,
		"clEnqueueWriteBuffer":      &cl.writeBuffer,
		"clEnqueueCopyBuffer":       &cl.copyBuffer,
		"clEnqueueFillBuffer":       &cl.fillBuffer,
		"clCreateProgramWithSource": &cl.createFromSource,
		"clCreateProgramWithBinary": &cl.createFromBinary,
		"clBuildProgram":            &cl.buildProgram,
		"clGetProgramInfo":          &cl.getProgramInfo,
		"clGetProgramBuildInfo":     &cl.getProgramBuildInfo,
		"clReleaseProgram":          &cl.releaseProgram,
		"clCreateKernel":            &cl.createKernel,
		"clGetKernelInfo":           &cl.getKernelInfo,
		"clSetKernelArg":            &cl.setKernelArg,
		"clEnqueueNDRangeKernel":    &cl.launchKernel,
	})
}

// Constants of cl.h.
const (
	deviceType              = 0x1000
	deviceMaxComputeUnits   = 0x1002
	deviceMaxMemAllocSize   = 0x1010
	deviceSingleFPConfig    = 0x101B
	deviceLocalMemSize      = 0x1023
	deviceEndianLittle      = 0x1026
	deviceCompilerAvailable = 0x1028
	deviceName              = 0x102B
	driverVersion           = 0x102D
	deviceVersion           = 0x102F
	deviceExtensions        = 0x1030
	contextPlatform         = 0x1084
	programBinarySizes      = 0x1165
	programBinaries         = 0x1166
	programBuildLog         = 0x1183
	kernelNumArgs           = 0x1191

	typeCPU = 1 << 1
	typeGPU = 1 << 2
	typeAll = 0xFFFFFFFF

	fpDenorm                     = 1 << 0
	fpCorrectlyRoundedDivideSqrt = 1 << 7

	memReadWrite    = 1 << 0
	memAllocHostPtr = 1 << 4
	mapRead         = 1 << 0
	mapWrite        = 1 << 1
	blocking        = 1
)

// A status is an OpenCL error code.
type status int32

const (
	allocationFailure status = -4
	outOfResources    status = -5
	outOfHostMemory   status = -6
	invalidBufferSize status = -61
)

var statusNames = map[status]string{
	-1:                "CL_DEVICE_NOT_FOUND",
	-2:                "CL_DEVICE_NOT_AVAILABLE",
	-3:                "CL_COMPILER_NOT_AVAILABLE",
	allocationFailure: "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	outOfResources:    "CL_OUT_OF_RESOURCES",
	outOfHostMemory:   "CL_OUT_OF_HOST_MEMORY",
	-11:               "CL_BUILD_PROGRAM_FAILURE",
	-30:               "CL_INVALID_VALUE",
	-36:               "CL_INVALID_COMMAND_QUEUE",
	-42:               "CL_INVALID_BINARY",
	-43:               "CL_INVALID_BUILD_OPTIONS",
	-46:               "CL_INVALID_KERNEL_NAME",
	-51:               "CL_INVALID_ARG_SIZE",
	-54:               "CL_INVALID_WORK_GROUP_SIZE",
	-55:               "CL_INVALID_WORK_ITEM_SIZE",
	invalidBufferSize: "CL_INVALID_BUFFER_SIZE",
	-63:               "CL_INVALID_GLOBAL_WORK_SIZE",
}

func (s status) Error() string {
	if name, ok := statusNames[s]; ok {
		return name
	}
	return fmt.Sprint("OpenCL error ", int32(s))
}

// Is makes the codes for exhausted memory match driver.ErrOutOfMemory.
// CL_OUT_OF_RESOURCES is not among them: NVIDIA reports a kernel's fault with it too.
func (s status) Is(target error) bool {
	return target == driver.ErrOutOfMemory && (s == allocationFailure || s == outOfHostMemory || s == invalidBufferSize)
}

func (s status) from(f *native.Func) error {
	if s == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Name, s)
}

// call calls a function that returns its status.
//
//go:uintptrescapes
func call(f *native.Func, args ...uintptr) error { return status(f.Call(args...)).from(f) }

// create calls a function that returns an object, and its status through one more parameter.
//
//go:uintptrescapes
func create(f *native.Func, args ...uintptr) (uintptr, error) {
	s := new(status)
	var pinner runtime.Pinner
	pinner.Pin(s)
	defer pinner.Unpin()
	object := f.Call(append(args, uintptr(unsafe.Pointer(s)))...)
	return object, s.from(f)
}

// number asks a clGet…Info function for a property of type T.
func number[T uint32 | uint64](f *native.Func, object, property uintptr) (T, error) {
	var value T
	err := call(f, object, property, unsafe.Sizeof(value), uintptr(unsafe.Pointer(&value)), 0)
	return value, err
}

// text asks a clGet…Info function for the string that its first arguments select.
func text(f *native.Func, selectors ...uintptr) (string, error) {
	size := new(uintptr)
	var pinner runtime.Pinner
	pinner.Pin(size)
	defer pinner.Unpin()
	if err := call(f, append(selectors, 0, 0, uintptr(unsafe.Pointer(size)))...); err != nil {
		return "", err
	}
	buf := make([]byte, *size+1)
	pinner.Pin(&buf[0])
	err := call(f, append(selectors, uintptr(len(buf)), uintptr(unsafe.Pointer(&buf[0])), 0)...)
	return native.GoString(buf), err
}
