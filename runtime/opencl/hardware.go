package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/runtime/driver"
)

// hardware is a device before it is opened.
type hardware struct {
	driver.Info
	platform, id uintptr
	versions     string // of the device and its driver
	options      string // for its compiler
}

// abilities are what decides whether a device can give Go's results.
type abilities struct {
	extensions             []string
	float32Config          uint64
	littleEndian, compiler bool
	simulator              bool // divides with the host's own instructions, whatever it declares
}

func describe(platform, id uintptr) hardware {
	q := query{id: id}
	kind := q.uint64(deviceType) & (typeGPU | typeCPU)
	can := abilities{
		extensions:    strings.Fields(q.text(deviceExtensions)),
		float32Config: q.uint64(deviceSingleFPConfig),
		littleEndian:  q.uint32(deviceEndianLittle) != 0,
		compiler:      q.uint32(deviceCompilerAvailable) != 0,
		simulator:     kind == typeGPU|typeCPU,
	}
	h := hardware{
		Info: driver.Info{
			Name:   q.text(deviceName),
			GPU:    kind == typeGPU,
			Units:  int(q.uint32(deviceMaxComputeUnits)),
			Memory: q.uint64(deviceMaxMemAllocSize),

			GroupBytes: int64(q.uint64(deviceLocalMemSize)),
			Waits:      slices.Contains(can.extensions, "cl_nv_pragma_unroll"), // only NVIDIA's GPUs are known to
		},
		platform: platform,
		id:       id,
		versions: q.text(deviceVersion) + "\n" + q.text(driverVersion),
		options:  can.options(),
	}
	h.Unfit = cmp.Or(q.err, can.unfit())
	return h
}

func (h hardware) rank() (rank int) {
	if h.Unfit != nil {
		rank += 2
	}
	if !h.GPU {
		rank++
	}
	return rank
}

func (can abilities) unfit() error {
	for _, need := range []struct{ extension, feature string }{
		{"cl_khr_fp64", "float64"},
		{"cl_khr_int64_base_atomics", "64-bit atomics"},
		{"cl_khr_int64_extended_atomics", "64-bit atomic minimum"},
	} {
		if !slices.Contains(can.extensions, need.extension) {
			return fmt.Errorf("it has no %s (%s)", need.feature, need.extension)
		}
	}
	switch {
	case can.float32Config&fpDenorm == 0:
		return errors.New("it flushes subnormal float32 values to zero")
	case can.float32Config&fpCorrectlyRoundedDivideSqrt == 0 && !can.simulator:
		return errors.New("it cannot round float32 division and square root correctly")
	case !can.littleEndian:
		return errors.New("it is big-endian")
	case !can.compiler:
		return errors.New("its driver has no compiler")
	}
	return nil
}

func (can abilities) options() string {
	options := "-cl-std=CL1.2 -w" // some compilers print their warnings on the program's standard error
	if can.float32Config&fpCorrectlyRoundedDivideSqrt != 0 {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	return options
}

// A query reads a device's properties, and remembers the first error.
type query struct {
	id  uintptr
	err error
}

func (q *query) text(property uintptr) string {
	value, err := text(&cl.getDeviceInfo, q.id, property)
	q.err = cmp.Or(q.err, err)
	return value
}

func (q *query) uint32(property uintptr) uint32 {
	value, err := number[uint32](&cl.getDeviceInfo, q.id, property)
	q.err = cmp.Or(q.err, err)
	return value
}

func (q *query) uint64(property uintptr) uint64 {
	value, err := number[uint64](&cl.getDeviceInfo, q.id, property)
	q.err = cmp.Or(q.err, err)
	return value
}
