package passes

import (
	"cmp"

	"github.com/gokernel/gokernel/ir"
)

// suitsVectors reports whether a load or store whose elements lie side by side is worth moving 16 bytes at a time.
//
// Narrow elements make a run long, which pays where an iteration leaves nothing to store. If an
// iteration may fail, only what it loads before its first check is sure to exist.
func (u *unit) suitsVectors(v *ir.Value) bool {
	t, loads := accessType(v), v.Op == ir.Load
	if u.fails[cmp.Or(u.fast, u.iterate)].any && (!loads || v.Block != v.Block.Func.Entry()) {
		return false
	}
	return (ir.Words | ir.Floats).Has(t) || t.IsInt() && loads && len(u.tables) > 0
}

// loadVector loads the numbers of type t in the 16 aligned bytes at p.
func loadVector(b *ir.Builder, p *ir.Value, t ir.Type) values {
	return loadVectorIn(b, ir.Global, p, t)
}

func loadVectorIn(b *ir.Builder, space ir.Space, p *ir.Value, t ir.Type) (elements values) {
	word := ir.IntOfSize(max(t.Size(), ir.I32.Size()))
	vector := b.Emit(ir.LoadVec, ir.Tuple, p)
	vector.Space, vector.Int = space, vectorBytes/word.Size()
	for part := range int(vector.Int) {
		bits := b.Extract(vector, word, part)
		if t.Size() == word.Size() {
			elements = append(elements, reinterpret(b, bits, t))
			continue
		}
		for shift := int64(0); shift < word.Bits(); shift += t.Bits() {
			elements = append(elements, b.Resize(b.Op(ir.ShrU, bits, b.Func.Const(word, shift)), t, false))
		}
	}
	return elements
}
