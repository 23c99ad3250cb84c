// Package choice says which device a call was asked to run on.
//
// This package serves the runtime and is not offered for import.
package choice

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// The kinds of Device.
const (
	Auto   = "auto"
	CPU    = "cpu"
	Seq    = "seq"
	CUDA   = "cuda"
	OpenCL = "opencl"
)

// First is the Index of a name that has none: the first device that can run kernels.
const First = -1

// A Device is a parsed device name.
type Device struct {
	Kind  string
	Index int
}

func (d Device) String() string {
	if d.Index == First {
		return d.Kind
	}
	return d.Kind + ":" + strconv.Itoa(d.Index)
}

type key struct{}

// With returns a context that names a device.
func With(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, key{}, name)
}

// Of returns the device that ctx names, or else the one that the environment does.
func Of(ctx context.Context) (Device, error) {
	if name, _ := ctx.Value(key{}).(string); name != "" {
		return parse(name, "WithDevice")
	}
	if name := os.Getenv("GOKERNEL_DEVICE"); name != "" {
		return parse(name, "GOKERNEL_DEVICE")
	}
	return Device{Auto, First}, nil
}

func parse(name, setting string) (Device, error) {
	switch name {
	case Auto, CPU, Seq, CUDA, OpenCL:
		return Device{name, First}, nil
	}
	kind, digits, _ := strings.Cut(name, ":")
	index, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || kind != CUDA && kind != OpenCL {
		return Device{}, fmt.Errorf("%s names the unknown device %q; use auto, cpu, seq, opencl[:n] or cuda[:n]", setting, name)
	}
	return Device{kind, int(index)}, nil
}
