package main

import (
	"fmt"
	goruntime "runtime"
	"strings"

	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/driver"
)

// describeDevices has a line for each value that GOKERNEL_DEVICE can have here,
// and for each driver that has no device, the reason.
func describeDevices(drivers []runtime.Found) string {
	const indent = "           "
	var text strings.Builder
	line := func(name, description string) {
		fmt.Fprintf(&text, "%-*s%s\n", len(indent), name, strings.ReplaceAll(description, "\n", "\n"+indent))
	}
	for _, found := range drivers {
		if found.Err != nil {
			line(found.Driver, "not available: "+found.Err.Error())
		}
		for i, info := range found.Devices {
			line(fmt.Sprintf("%s:%d", found.Driver, i), describe(info))
		}
	}
	line("cpu", fmt.Sprintf("Go on all cores (%d)", goruntime.GOMAXPROCS(0)))
	line("seq", "the plain function")
	return text.String()
}

func describe(info driver.Info) string {
	if info.Unfit != nil {
		return fmt.Sprintf("%s cannot run kernels: %v", info.Name, info.Unfit)
	}
	kind := "not a GPU"
	if info.GPU {
		kind = "GPU"
	}
	return fmt.Sprintf("%s (%s, %d compute units, %.1f GiB for a launch)", info.Name, kind, info.Units, float64(info.Memory)/(1<<30))
}
