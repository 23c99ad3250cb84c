package demo

import (
	"fmt"
	"os"

	"github.com/gokernel/gokernel/runtime"
)

// Devices names the one in GOKERNEL_DEVICE, or else the CPU and all that can run kernels here.
func Devices() []string {
	if name := os.Getenv("GOKERNEL_DEVICE"); name != "" {
		return []string{name}
	}
	names := []string{"cpu"}
	for _, found := range runtime.Devices() {
		for i, info := range found.Devices {
			if info.Unfit == nil {
				names = append(names, fmt.Sprintf("%s:%d", found.Driver, i))
			}
		}
	}
	return names
}
