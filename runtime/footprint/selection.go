package footprint

import "github.com/gokernel/gokernel/runtime/plan"

// Collide reports whether iterations may choose the same place in a Selection.
func Collide(s plan.Selection, bounds []plan.Interval, axes []Axis) bool {
	var own [plan.MaxAxes]Axis
	for k, axis := range axes {
		if own[k] = axis; s.Axes&(1<<k) == 0 {
			own[k].Count = 1
		}
	}
	// Where the array lies makes no difference to that.
	f := New([]plan.Region{{Accesses: s.Accesses}}, []Span{{0, maxReach}}, bounds, own[:len(axes)])
	return f.Dependence(true) != None
}
