package grid

import (
	"math/bits"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	termsPerLane = 4  // fewer would not pay for a team's barriers
	coreTeam     = 64 // a driver for CPUs compiles a kernel again for each size
	busyThreads  = 512
)

// TeamLanes is how many threads should share each of so many iterations, or 0 if one is better.
// Their inner loops have at most longest iterations, or an unknown number if that is negative.
func TeamLanes(device driver.Info, k *plan.Kernel, iterations int, longest int64) int {
	units := max(device.Units, 1)
	switch {
	case longest < 0 && iterations >= units*busyThreads: // so many rows are most likely short
		return 0
	case 0 <= longest && longest < plan.TeamLength:
		return 0
	case 0 <= longest && longest < 4*plan.TeamLength && iterations >= units*busyThreads:
		return 0
	case !device.GPU:
		return min(coreTeam, k.Lanes)
	}
	lanes := int64(k.Lanes)
	if longest >= 0 {
		lanes = min(lanes, longest/termsPerLane)
	}
	// Smaller teams spend less time waiting for their leaders, as long as they still fill the device.
	if longest < 0 {
		lanes = min(lanes, int64(units*threadsPerUnit/max(iterations, 1)))
	}
	return 1 << (bits.Len64(uint64(max(lanes, warp))) - 1)
}
