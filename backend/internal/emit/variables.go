package emit

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A Variable holds one or more values whose lives do not overlap.
type Variable struct {
	Type   ir.Type
	Name   string // the user's, if any; arbitrary text
	values []*ir.Value
}

// Tuple is the LoadVec or Call that a variable of that type holds.
func (v *Variable) Tuple() *ir.Value { return v.values[0] }

// Variables takes a function out of SSA form, without changing it.
type Variables struct {
	needed []bool // by ID, as is of
	of     []*Variable
}

// Assign gives a variable to each value that an effect depends on. A phi
// shares its variable with its operands where it can, which saves their moves.
//
// reads lists the values that the code printed for v reads. A printer that works
// an operand into its user lists that operand's operands in its place.
func Assign(f *ir.Func, reads func(v *ir.Value) []*ir.Value) *Variables {
	vars := &Variables{needed: make([]bool, f.NumValues), of: make([]*Variable, f.NumValues)}
	for _, p := range f.Params {
		vars.need(p, reads)
	}
	order := f.ReversePostorder()
	for _, b := range order {
		for _, v := range b.Values {
			if v.Op.Is(ir.Effect) {
				vars.need(v, reads)
			}
		}
	}
	live := newLiveness(f, order, vars.Needed, reads)
	// Later blocks and edges come first, so that a conflict leaves its move outside a loop.
	for _, b := range slices.Backward(order) {
		for _, phi := range b.Phis() {
			for _, arg := range slices.Backward(phi.Args) {
				if vars.Needed(phi) && arg.Block != nil {
					vars.coalesce(vars.Of(phi), vars.Of(arg), live)
				}
			}
		}
	}
	return vars
}

// Needed reports whether v is to be printed as a statement or instruction of its own.
func (vars *Variables) Needed(v *ir.Value) bool { return vars.needed[v.ID] }

// Of is the variable of a needed value, and nil for a constant or a value of no type.
func (vars *Variables) Of(v *ir.Value) *Variable { return vars.of[v.ID] }

func (vars *Variables) need(root *ir.Value, reads func(*ir.Value) []*ir.Value) {
	for work := []*ir.Value{root}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if v.Op == ir.Const || vars.needed[v.ID] {
			continue
		}
		vars.needed[v.ID] = true
		if v.Type != ir.Void {
			vars.of[v.ID] = &Variable{Type: v.Type, Name: v.Name, values: []*ir.Value{v}}
		}
		if v.Op == ir.Phi {
			work = append(work, v.Args...)
		} else {
			work = append(work, reads(v)...)
		}
	}
}

// coalesce merges b into a, unless their lives overlap or the user calls them different things.
func (vars *Variables) coalesce(a, b *Variable, live *liveness) {
	if a == b || a.Name != "" && b.Name != "" && a.Name != b.Name {
		return
	}
	for _, v := range a.values {
		if slices.ContainsFunc(b.values, func(w *ir.Value) bool { return live.overlap(v, w) }) {
			return
		}
	}
	a.Name = cmp.Or(a.Name, b.Name)
	a.values = append(a.values, b.values...)
	for _, v := range b.values {
		vars.of[v.ID] = a
	}
}

// A Move assigns to a variable another one, or else a constant.
type Move struct {
	To, From *Variable
	Const    *ir.Value
}

// Moves sets the phis of to on the edge from from. Run in order, the moves act as if
// all were made at once; a cycle among them is broken through a new variable.
func (vars *Variables) Moves(from, to *ir.Block) []Move {
	var pending, moves []Move
	edge := to.PredIndex(from)
	for _, phi := range to.Phis() {
		switch arg := phi.Args[edge]; {
		case !vars.Needed(phi):
		case arg.Op == ir.Const:
			pending = append(pending, Move{To: vars.Of(phi), Const: arg})
		case vars.Of(arg) != vars.Of(phi):
			pending = append(pending, Move{To: vars.Of(phi), From: vars.Of(arg)})
		}
	}
	ready := func(m Move) bool {
		return !slices.ContainsFunc(pending, func(other Move) bool { return other.From == m.To })
	}
	for len(pending) > 0 {
		if i := slices.IndexFunc(pending, ready); i >= 0 {
			moves = append(moves, pending[i])
			pending = slices.Delete(pending, i, i+1)
			continue
		}
		blocked := pending[0].To
		saved := &Variable{Type: blocked.Type}
		moves = append(moves, Move{To: saved, From: blocked})
		for i := range pending {
			if pending[i].From == blocked {
				pending[i].From = saved
			}
		}
	}
	return moves
}
