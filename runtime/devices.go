package runtime

import (
	"errors"
	"fmt"
	"sync"

	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/cuda"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/opencl"
)

// Found is what one driver finds on this machine.
type Found struct {
	Driver  string        // "cuda" or "opencl"
	Devices []driver.Info // Devices[n] has the name Driver:n
	Err     error         // why there are none, and how to get one
}

// Devices asks each driver for its devices, in the order in which auto tries them.
func Devices() []Found {
	found := make([]Found, len(installed.families))
	for k, f := range installed.families {
		f.once.Do(f.list)
		found[k] = f.Found
	}
	return found
}

var installed = newRegistry(cuda.Driver, opencl.Driver)

// A registry loads drivers and opens devices on first use, and keeps them for the life of the process.
type registry struct {
	families  []*family
	preferred func() *device // the first GPU that works, or nil
}

// A family is the devices of one driver.
type family struct {
	Found
	driver driver.Driver
	once   sync.Once
	open   []func() (*device, error)
}

func newRegistry(drivers ...driver.Driver) *registry {
	r := &registry{}
	for _, d := range drivers {
		r.families = append(r.families, &family{Found: Found{Driver: d.Name()}, driver: d})
	}
	r.preferred = sync.OnceValue(r.firstGPU)
	return r
}

func (f *family) list() {
	f.Devices, f.Err = f.driver.Devices()
	for index, info := range f.Devices {
		name := choice.Device{Kind: f.Driver, Index: index}
		if index == f.firstFit() {
			name.Index = choice.First
		}
		f.open = append(f.open, sync.OnceValues(func() (*device, error) {
			if info.Unfit != nil {
				return nil, fmt.Errorf("%s cannot run kernels: %w", info.Name, info.Unfit)
			}
			opened, err := f.driver.Open(index)
			if err != nil {
				return nil, err
			}
			return newDevice(name, info, opened), nil
		}))
	}
}

// firstFit is the index that a name without one stands for.
func (f *family) firstFit() int {
	for index, info := range f.Devices {
		if info.Unfit == nil {
			return index
		}
	}
	return 0
}

func (f *family) device(index int) (*device, error) {
	f.once.Do(f.list)
	if index == choice.First {
		index = f.firstFit()
	}
	switch {
	case f.Err != nil:
		return nil, f.Err
	case index >= len(f.open):
		return nil, fmt.Errorf("the driver has only %d, numbered from 0; gokernel devices lists them", len(f.open))
	}
	return f.open[index]()
}

func (r *registry) named(name choice.Device) (d *device, err error) {
	err = errors.ErrUnsupported
	for _, f := range r.families {
		if f.Driver == name.Kind {
			d, err = f.device(name.Index)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("device %s is not available: %w", name, err)
	}
	return d, nil
}

func (r *registry) firstGPU() *device {
	for _, f := range r.families {
		f.once.Do(f.list)
		for index, info := range f.Devices {
			if !info.GPU {
				continue
			}
			if d, err := f.device(index); err == nil {
				return d
			}
		}
	}
	return nil
}
