package grid

import (
	"math/bits"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	termsPerLane = 4  // fewer would not pay for a team's barriers
	coreTeam     = 64 // a driver for CPUs compiles a kernel again for each size
	rowsPerUnit  = 512
)

// TeamLanes is how many threads should share each of so many iterations, or 0 if one is better.
// Their inner loops have at most longest iterations, or an unknown number if that is negative.
func TeamLanes(device driver.Info, k *plan.Kernel, iterations int, longest int64) int {
	units, known := max(device.Units, 1), longest >= 0
	plenty := iterations >= units*rowsPerUnit // to keep the device busy with a thread each
	switch {
	case known && longest < plan.TeamLength, plenty && longest < termsPerLane*warp:
		return 0
	case !device.GPU:
		return min(coreTeam, k.Lanes)
	}
	lanes := longest / termsPerLane
	if !known { // the fewest that fill the device
		lanes = int64(units * threadsPerUnit / max(iterations, 1))
	}
	return 1 << (bits.Len64(uint64(min(max(lanes, warp), int64(k.Lanes)))) - 1)
}
