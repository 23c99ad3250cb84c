package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/driver"
)

func TestDescribeDevices(t *testing.T) {
	got := describeDevices([]runtime.Found{
		{Driver: "cuda", Err: errors.New("no library;\ninstall one")},
		{Driver: "opencl", Devices: []driver.Info{
			{Name: "Large", GPU: true, Units: 80, Memory: 3 << 29},
			{Name: "Small", Unfit: errors.New("it has no float64")},
		}},
	})
	const want = `cuda       not available: no library;
           install one
opencl:0   Large (GPU, 80 compute units, 1.5 GiB for a launch)
opencl:1   Small cannot run kernels: it has no float64
cpu        `
	if !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s\nwant it to start with\n%s", got, want)
	}
}
