package opencl

import "github.com/gokernel/gokernel/ir"

// maxFolded keeps a statement to about a line.
const maxFolded = 8

// A folding says of each value, by ID, whether it is printed inside the expression that uses it.
type folding []bool

// fold picks the values that have one use, in their own block and Go statement,
// and no name worth showing. A load qualifies unless it would pass an effect.
func fold(f *ir.Func) folding {
	type statement struct {
		root         *ir.Value
		place, count int
	}
	folded, uses := make(folding, f.NumValues), f.Uses()
	owner := make([]*statement, f.NumValues)
	for _, b := range f.Blocks {
		nextEffect := len(b.Values)
		for i := len(b.Values) - 1; i >= len(b.Phis()); i-- {
			v := b.Values[i]
			owner[v.ID] = &statement{root: v, place: i}
			if v.Op.Is(ir.Effect) {
				nextEffect = i
			}
			if v.Name != "" || len(uses[v.ID]) != 1 || !takesExpression(uses[v.ID][0], v) {
				continue
			}
			s := owner[uses[v.ID][0].ID]
			movable := v.Op.Is(ir.Pure) || v.Op == ir.Load && s.place <= nextEffect
			if movable && s.count < maxFolded && sameLine(v, s.root) {
				folded[v.ID], owner[v.ID] = true, s
				s.count++
			}
		}
	}
	return folded
}

// takesExpression leaves out the arms of a Select, where C would turn an expression into a branch.
func takesExpression(user, v *ir.Value) bool {
	return user.Block == v.Block && user.Op != ir.Phi && (user.Op != ir.Select || user.Args[0] == v)
}

// sameLine reports whether the comment on root does for v too. A branch may
// have no position, and then takes that of its condition.
func sameLine(v, root *ir.Value) bool {
	at := position(root)
	return v.Pos == nil || at != nil && v.Pos.Text == at.Text
}

func position(v *ir.Value) *ir.Pos {
	if v.Op == ir.Branch && v.Pos == nil && v.Args[0].Block == v.Block {
		return v.Args[0].Pos
	}
	return v.Pos
}

// reads lists the leaves of the expression for v.
func (folded folding) reads(v *ir.Value) []*ir.Value {
	var leaves []*ir.Value
	for _, arg := range v.Args {
		if folded[arg.ID] {
			leaves = append(leaves, folded.reads(arg)...)
		} else {
			leaves = append(leaves, arg)
		}
	}
	return leaves
}
