package stack

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// An invariant is one parameter of each member of a component, which all calls
// among them hand on unchanged: the ray, in a descent through a scene. It is never saved.
type invariant map[*ir.Func]*ir.Value

// invariants are in the order of the first member's parameters.
func invariants(component []*ir.Func) (found []invariant) {
	callsOf := map[*ir.Func][]*ir.Value{}
	for _, f := range component {
		for call := range calls.Sites(f) {
			callsOf[call.Callee()] = append(callsOf[call.Callee()], call)
		}
	}
	for _, p := range component[0].Params {
		if class := (invariant{}); class.admit(component[0], p, callsOf) {
			found = append(found, class)
		}
	}
	return found
}

// admit makes v the parameter of f, if what its callers pass for it can be theirs.
func (class invariant) admit(f *ir.Func, v *ir.Value, callsOf map[*ir.Func][]*ir.Value) bool {
	if class[f] != nil || v.Op != ir.Param {
		return class[f] == v
	}
	class[f] = v
	for _, call := range callsOf[f] {
		if !class.admit(call.Block.Func, call.Args[v.Int], callsOf) {
			return false
		}
	}
	return true
}
