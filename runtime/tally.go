package runtime

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/bins"
	"github.com/gokernel/gokernel/runtime/memory"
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
	var maps []unsafe.Pointer
	for _, t := range e.tallies() {
		m := t.Map()
		if m != nil && (slices.Contains(maps, m) || slices.ContainsFunc(e.inputs, func(in input) bool { return in.pointer == m })) {
			return true
		}
		maps = append(maps, m)
	}
	return false
}

// claimTallies drops the devices' copies of maps, before the host changes one.
func (e *execution) claimTallies() error {
	if e.tallies() == nil {
		return nil
	}
	return memory.ForHost(0, 1<<reflect.Map)
}

// collectTallies merges into their maps whatever a device has committed to the tables.
func (e *execution) collectTallies() error {
	if err := e.claimTallies(); err != nil {
		return err
	}
	for _, t := range e.tallies() {
		roots := t.Roots()
		if err := memory.ForHostRange(roots.Start, int64(roots.Size), false); err != nil {
			return err
		}
		t.Collect()
	}
	return nil
}
