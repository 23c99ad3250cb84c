// Package calls decides which calls stay calls. It inlines, resolves dynamic
// calls where it can, and turns the rest into switches.
//
// This package is part of the compiler and is not offered for import.
package calls

import (
	"iter"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Sites yields the Calls and Trys in f.
func Sites(f *ir.Func) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for v := range f.Values() {
			if (v.Op == ir.Call || v.Op == ir.Try) && !yield(v) {
				return
			}
		}
	}
}

// callees has a function once for each place that may call it.
func callees(f *ir.Func) []*ir.Func {
	var list []*ir.Func
	for call := range Sites(f) {
		list = append(list, call.Callee())
	}
	if f.Dispatch != nil {
		for _, c := range f.Dispatch.Cases {
			list = append(list, c.Func)
		}
		list = append(list, f.Dispatch.Default)
	}
	return list
}

// Choices lists the functions that a call of f may run.
func Choices(f *ir.Func) []*ir.Func {
	if f.Dispatch == nil {
		return []*ir.Func{f}
	}
	return callees(f)
}

// Graph lists the strongly connected components of what the roots reach, callees first, by Tarjan's algorithm.
func Graph(roots ...*ir.Func) (components [][]*ir.Func) {
	const finished = int(^uint(0) >> 1)
	var stack []*ir.Func
	earliest := map[*ir.Func]int{} // the lowest place on the stack that each function leads to
	var visit func(*ir.Func) int
	visit = func(f *ir.Func) int {
		if place, seen := earliest[f]; seen {
			return place
		}
		place := len(stack)
		stack, earliest[f] = append(stack, f), place
		for _, callee := range callees(f) {
			earliest[f] = min(earliest[f], visit(callee))
		}
		if earliest[f] == place {
			components, stack = append(components, slices.Clone(stack[place:])), stack[:place]
			for _, member := range components[len(components)-1] {
				earliest[member] = finished
			}
		}
		return earliest[f]
	}
	for _, root := range roots {
		visit(root)
	}
	return components
}

// Reached lists what the roots reach, and the roots; callees first, where there is no cycle.
func Reached(roots ...*ir.Func) []*ir.Func { return slices.Concat(Graph(roots...)...) }

// Recursive reports whether a component holds a cycle.
func Recursive(component []*ir.Func) bool {
	return len(component) > 1 || slices.Contains(callees(component[0]), component[0])
}

// Having is the set of those funcs that hold a value for which is reports true, or that call one which does.
func Having(funcs []*ir.Func, is func(*ir.Value) bool) map[*ir.Func]bool {
	set := map[*ir.Func]bool{}
	for _, component := range Graph(funcs...) {
		found := slices.ContainsFunc(component, func(f *ir.Func) bool {
			return holds(f, is) || slices.ContainsFunc(callees(f), func(g *ir.Func) bool { return set[g] })
		})
		for _, f := range component {
			set[f] = found
		}
	}
	return set
}

func holds(f *ir.Func, is func(*ir.Value) bool) bool {
	for v := range f.Values() {
		if is(v) {
			return true
		}
	}
	return false
}
