package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// maxTables bounds their parameters and their code. Further bins are updated where they are.
const maxTables = 12

// A table is what the compiler knows of a plan.Table: the bins behind one input that have one operator and type.
type table struct {
	update
	input int
}

// anywhere stands for the input of bins that are reached through pointers in memory.
const anywhere = -1

func updateOf(v *ir.Value) update { return update{v.Operator(), accessType(v), ir.Global} }

// cell is wide enough for the atomic instructions of group memory.
func (t table) cell() ir.Type {
	if t.typ.IsInt() {
		return t.word()
	}
	return t.typ
}

// chooseTables gives a table to the updates that may wait until the kernel ends, and tells the host where their bins lie.
func chooseTables(u *unit) {
	for _, x := range u.accesses {
		if x.Op != ir.Accumulate || x.Block.Func != u.iterate || u.mayBeKernels(x.Args[0]) {
			continue
		}
		t := table{updateOf(x.Value), anywhere}
		if x.root.Op == ir.Input {
			t.input = inputIndex(x.root)
		}
		if len(u.tables) == maxTables && !slices.Contains(u.tables, t) {
			continue
		}
		index := intern(&u.tables, t)
		if index == len(u.Plan.Tables) {
			u.Plan.Tables = append(u.Plan.Tables, plan.Table{Cell: t.cell().Size(), Stride: 1})
		}
		if t.input != anywhere {
			u.addBins(&u.Plan.Tables[index], x)
		}
		x.Args = append(x.Args, u.iterate.Const(ir.I64, int64(index)))
	}
}

// mayBeKernels reports whether p may point to memory that the kernel has made, and may use again before it ends.
func (u *unit) mayBeKernels(p *ir.Value) bool {
	return u.flow.reaches[p]&inHeap != 0 || slices.ContainsFunc(ir.Origins(p), isLocal)
}

// addBins widens a table to the bins that x updates. Only a stride that is a power of two survives the wrapping of sums.
func (u *unit) addBins(t *plan.Table, x *access) {
	const maxStride = 1 << 30
	a := u.analyses[u.iterate]
	var constant int64
	steps := int64(maxStride) // its lowest bit divides every distance between two bins
	for _, offset := range x.offsets {
		for _, m := range a.Poly(offset) {
			if len(m.Atoms) == 0 {
				constant += m.Coefficient
			} else {
				steps |= m.Coefficient
			}
		}
	}
	if len(t.Extents) > 0 {
		steps |= t.Stride | (constant - t.Phase)
	}
	t.Region, t.Stride = u.regionOf[inputIndex(x.root)], steps&-steps
	t.Phase = constant & (t.Stride - 1)
	intern(&t.Extents, u.bounds.Export(a.Sum(x.offsets, x.Value)))
}
