package runtime

import (
	"slices"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file sees to it that the Fast kernel's runs start on whole vectors.

const (
	vectorBytes = 16
	minPeeled   = 2_000_000 // iterations; fewer gain less than a further launch costs
)

func isAlignment(g plan.Guard) bool { return g.Kind == plan.Aligned }

// aligned reports whether the Guards on addresses hold.
func (o *offload) aligned() bool {
	return !slices.ContainsFunc(o.plan.Guards, func(g plan.Guard) bool {
		offsets := o.bounds[g.Bound]
		return isAlignment(g) && !offsets.Empty() && (o.regionAddr(g.Index)+driver.Addr(offsets.Lo))%vectorBytes != 0
	})
}

// lead is how many of the first iterations of s are best left to General. A Fast
// kernel without Guards on addresses may start anywhere, but moves misaligned runs piecemeal.
func (o *offload) lead(s stretch) (best int) {
	run := int64(o.plan.Fast.Run)
	if !o.fast || run == 1 || s.length() < minPeeled || slices.ContainsFunc(o.plan.Guards, isAlignment) {
		return 0
	}
	streams := o.footprint.Streams()
	// The kernel tests all its loads at once, and all its stores, which lose more.
	cost := func(lead int) int {
		var loads, stores int
		for _, x := range streams {
			switch start := int64(o.regionAddr(x.Region)) + x.Offset + int64(s.lo+lead)*x.Size; {
			case start%min(run*x.Size, vectorBytes) == 0:
			case x.Write:
				stores = 2
			default:
				loads = 1
			}
		}
		return loads + stores
	}
	for lead := range vectorBytes {
		if cost(lead) < cost(best) {
			best = lead
		}
	}
	return best
}
