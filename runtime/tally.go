package runtime

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/bins"
)

// A tally is a Histogram whose bins are in a map.
type tally interface {
	Map() unsafe.Pointer
	Roots() bins.Array
	Collect()
}

func (e *execution) tallies() (all []tally) {
	for _, h := range e.histograms {
		if t, ok := h.(tally); ok {
			all = append(all, t)
		}
	}
	return all
}

// sharesTally reports whether the loop is given, by another name, a map that it accumulates into.
func (e *execution) sharesTally() bool {
	tallies := e.tallies()
	if tallies == nil {
		return false
	}
	maps := e.givenMaps()
	for _, t := range tallies {
		if t.Map() != nil && slices.Contains(maps, t.Map()) {
			return true
		}
		maps = append(maps, t.Map())
	}
	return false
}

// givenMaps is the maps that the loop uses, and that lie in its variables or in the structs that those point to.
func (e *execution) givenMaps() (maps []unsafe.Pointer) {
	for _, region := range e.plan.Regions {
		holder := e.inputs[region.Input].pointer
		if holder == nil || region.Target.Kind != marshal.Pointer {
			continue
		}
		for _, slot := range e.plan.Shapes[region.Target.Shape].Slots {
			if slot.Kind == marshal.Map && slot.Use != 0 {
				maps = append(maps, *(*unsafe.Pointer)(unsafe.Add(holder, slot.Offset)))
			}
		}
	}
	return maps
}

// claimTallies drops the devices' copies of maps, before the host changes one.
func (e *execution) claimTallies() error {
	if e.tallies() == nil {
		return nil
	}
	return e.call.scope.ForHost(0, 1<<reflect.Map)
}

// collectTallies merges into their maps whatever a device has committed to the tables.
func (e *execution) collectTallies() error {
	if err := e.claimTallies(); err != nil {
		return err
	}
	for _, t := range e.tallies() {
		roots := t.Roots()
		if err := e.call.scope.ForHostRange(roots.Start, int64(roots.Size), false); err != nil {
			return err
		}
		t.Collect()
		e.call.scope.Drop(roots.Start, int64(roots.Size))
	}
	return nil
}
