package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// hostValues numbers the types and funcs that the host may hand to a loop.
// Leaving one out is safe, as a kernel is unfit for a number that it does not know.
type hostValues struct {
	*Lowerer
	candidates *candidates     // found when first needed
	offered    map[[2]any]bool // a kind of slot, and a dispatcher or package
}

func newHostValues(l *Lowerer) *hostValues {
	return &hostValues{Lowerer: l, offered: map[[2]any]bool{}}
}

// admit numbers the candidates that the loop can load and has a dispatcher for. It reports whether any was new.
func (h *hostValues) admit() bool {
	if len(h.dynamic.typeSwitches)+len(h.dynamic.funcSwitches) == 0 {
		return false
	}
	before := len(h.dynamic.types) + len(h.dynamic.funcs)
	for _, static := range h.loadable() {
		if h.candidates == nil {
			h.candidates = findCandidates(h.cfg)
		}
		if types.IsInterface(static) {
			h.admitTypes(static)
		} else {
			h.admitFuncs(static)
		}
	}
	return len(h.dynamic.types)+len(h.dynamic.funcs) > before
}

func (h *hostValues) admitTypes(static types.Type) {
	for _, s := range h.dynamic.typeSwitches {
		if key := [2]any{static, s}; !h.offered[key] {
			h.offered[key] = true
			for _, c := range h.candidates.types {
				if c.suits(static, s.perType) && !h.isNameTaken(c.typ) {
					h.dynamicType(c.typ)
				}
			}
		}
	}
}

// isNameTaken reports whether the host, which finds types by name, would take t for one that has a number.
func (h *hostValues) isNameTaken(t types.Type) bool {
	if h.dynamic.typeNumbers.At(t) != nil {
		return true
	}
	name := typename.Of(t)
	return slices.ContainsFunc(h.dynamic.types, func(known *dynamicType) bool { return typename.Of(known.typ) == name })
}

func (h *hostValues) admitFuncs(static types.Type) {
	for _, s := range h.dynamic.funcSwitches {
		if !types.IdenticalIgnoreTags(s.sig, static.Underlying()) {
			continue
		}
		offer := func(from any, funcs func() []*ssa.Function) {
			if key := [2]any{s, from}; !h.offered[key] {
				h.offered[key] = true
				for _, fn := range funcs() {
					if s.calls(fn) && (h.symbolOf(fn) != "" || h.placeOf(fn).File != "") {
						h.dynamicFunc(fn)
					}
				}
			}
		}
		offer(nil, func() []*ssa.Function { return h.candidates.funcs })
		for _, pkg := range h.reached {
			offer(pkg, func() []*ssa.Function { return funcsTakenIn(pkg) })
		}
	}
}

// loadable lists the interface and func types of the words that the loop can
// read in the host's memory, from its variables through the fields that it loads.
func (l *Lowerer) loadable() (statics []types.Type) {
	variables, loads := l.accesses()
	seen := map[*ir.Layout]bool{nil: true}
	var scan func(*ir.Layout)
	var follow func(*ir.Ref)
	scan = func(layout *ir.Layout) {
		if seen[layout] {
			return
		}
		seen[layout] = true
		for _, slot := range layout.Slots {
			if slot.Ref == nil {
				scan(slot.Elem)
			} else if slices.ContainsFunc(loads, func(load *ir.Ref) bool { return reads(load, slot.Ref) }) {
				follow(slot.Ref)
			}
		}
	}
	follow = func(word *ir.Ref) {
		scan(word.Elem)
		for _, static := range l.statics[word.Type] {
			if slices.Contains(statics, static) {
				continue
			}
			statics = append(statics, static)
			for _, t := range l.dynamic.types {
				switch {
				case !types.IsInterface(static) || !satisfies(t.typ, static):
				case isDirect(t.typ): // taking it out of its box is no load
					follow(&l.leaves(t.typ)[0].ref)
				default:
					scan(l.Layout(t.typ))
				}
			}
		}
	}
	for _, layout := range variables {
		scan(layout)
	}
	return statics
}

// reads reports whether load may read a part of the value in a slot.
func reads(load, slot *ir.Ref) bool {
	if load.Role == ir.DynamicType {
		second := *load
		second.Role = ir.DynamicValue
		load = &second
	}
	return load.Type == slot.Type && load.MayAlias(slot)
}

// accesses gives the layouts of the host's variables that the loop uses, and its loads from all but its own variables.
func (l *Lowerer) accesses() (variables []*ir.Layout, loads []*ir.Ref) {
	seen := map[any]bool{}
	first := func(key any) bool {
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	var visit func(*ir.Func)
	visit = func(fn *ir.Func) {
		if !first(fn) {
			return
		}
		if fn.Dispatch != nil {
			for _, c := range fn.Dispatch.Cases {
				visit(c.Func)
			}
			visit(fn.Dispatch.Default)
		}
		for v := range fn.Values() {
			switch aux := v.Aux.(type) {
			case *ir.Func:
				visit(aux)
			case *ir.Var:
				if aux.Kind != ir.Automatic && aux.Kind != ir.Constant && first(aux) {
					variables = append(variables, aux.Layout)
				}
			case *ir.Ref:
				if v.Op != ir.Store && !isInLocal(v.Args[0]) && first(aux) {
					loads = append(loads, aux)
				}
			}
		}
	}
	for _, root := range l.roots {
		visit(l.translate(root))
	}
	return variables, loads
}

func isInLocal(p *ir.Value) bool {
	return p.Op == ir.Local || p.Op == ir.Offset && isInLocal(p.Args[0])
}
