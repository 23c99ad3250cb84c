package runtime

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file is about funcs and methods that the compiler has not seen. A device declines
// a loop that calls one. The CPU runs it, and the plan does not say what it then reads and writes.

// mayCallUnseen reports whether the loop calls funcs or methods that the host may have chosen.
func (e *execution) mayCallUnseen() bool {
	if !e.plan.Unfit {
		return false
	}
	reached := make([]int, 0, 16) // shapes, from the regions on
	reach := func(slot *marshal.Slot) {
		if slot.Kind != marshal.Opaque && !slices.Contains(reached, slot.Shape) {
			reached = append(reached, slot.Shape)
		}
	}
	for r := range e.plan.Regions {
		reach(&e.plan.Regions[r].Target)
	}
	for i := 0; i < len(reached); i++ {
		for _, slot := range e.plan.Shapes[reached[i]].Slots {
			if slot.Kind == marshal.Interface || slot.Kind == marshal.FuncValue {
				return true
			}
			reach(&slot)
		}
	}
	return false
}

// claimForCPU claims what the iterations may use there.
func (e *execution) claimForCPU() error {
	if !e.mayCallUnseen() {
		return e.claimRegions()
	}
	h := &e.call.host
	h.admitStranger()
	h.claimKinds(h.scope.ForHost, plan.AllKinds, plan.AllKinds)
	return h.takeError()
}
