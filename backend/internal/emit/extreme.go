package emit

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Unfusing is a PTX instruction, with its last operands, that copies 32 bits and that ptxas does not see through.
//
// For Hopper and later, ptxas joins two minima or maxima into one of three operands, and up to 13.2 at least it
// then drops the negation of one. It finds negations in all kinds of arithmetic, so it is kept from joining any.
const Unfusing, UnfusingOperands = "prmt.b32", "0, 0x3210"

// IsShortExtreme reports whether v is a minimum or maximum, however it is spelt, that a compiler may find in 32 bits or fewer.
func IsShortExtreme(v *ir.Value) bool {
	var compared []*ir.Value
	switch v.Op {
	case ir.MinS, ir.MaxS, ir.MinU, ir.MaxU:
		compared = v.Args
	case ir.Select:
		if test := v.Args[0]; slices.Contains([]ir.Op{ir.LtS, ir.LeS, ir.LtU, ir.LeU}, test.Op) {
			compared = test.Args
		}
	}
	return slices.ContainsFunc(compared, func(x *ir.Value) bool {
		return x.Op != ir.Const && slices.Contains(v.Args, x) && (x.Type != ir.I64 || x.Op == ir.SExt || x.Op == ir.ZExt)
	})
}
