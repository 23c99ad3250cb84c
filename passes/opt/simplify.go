// Package opt holds the optimisations that know nothing of kernel loops or devices.
//
// Each pass changes a function in place, keeps its meaning bit for bit (Fuse
// aside), and reports whether it changed anything. Passes take time about
// proportional to the function's size, and leave their litter to DeadCode and Tidy.
//
// This package is part of the compiler and is not offered for import.
package opt

import "github.com/gokernel/gokernel/ir"

// Simplify runs the passes that only make a function simpler until none finds anything to do.
func Simplify(f *ir.Func) bool {
	passes := []func(*ir.Func) bool{Flatten, Fold, Tidy, Number, DeadCode}
	changed := false
	for i, idle := 0, 0; idle < len(passes); i++ {
		if idle++; passes[i%len(passes)](f) {
			changed, idle = true, 0
		}
	}
	return changed
}

// size counts the values in blocks.
func size(blocks []*ir.Block) int {
	n := 0
	for _, b := range blocks {
		n += len(b.Values)
	}
	return n
}

// speculable reports whether v may be computed where the program would not have computed it.
func speculable(v *ir.Value) bool {
	if v.Op.Is(ir.Partial) {
		divisor := v.Args[1]
		return divisor.Op == ir.Const && divisor.Int != 0 && divisor.Int != -1
	}
	return v.Op.Is(ir.Pure)
}

// resolveArgs lets v see through the operands that this pass has replaced so far.
func resolveArgs(v *ir.Value) {
	for i, a := range v.Args {
		v.Args[i] = a.Resolved()
	}
}

// suggestName names v, unless it has a name or is shared by the whole function.
func suggestName(v *ir.Value, name string) {
	if v.Name == "" && v.Block != nil {
		v.Name = name
	}
}

// insertBeforeEnd puts values before the terminator of b.
func insertBeforeEnd(b *ir.Block, values ...*ir.Value) { b.Insert(len(b.Values)-1, values...) }
