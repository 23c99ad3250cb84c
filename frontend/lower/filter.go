package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// appendPrefix starts the name of the function by which a probe appends to a filter.
const appendPrefix = "gokernelAppend_"

// appendToFilter translates the store of the result of a call of it, whose operands are the filter's number and the elements.
func (f *function) appendToFilter(call *ssa.Call) {
	number, elements := call.Call.Args[0].(*ssa.Const), call.Call.Args[1]
	more := f.sequence(elements)
	n, listed := literalLength(elements)
	if listed {
		more.length = f.Long(n)
	}
	if more.length.IsConst(0) {
		return
	}
	room := f.Emit(ir.Append, ir.Ptr, more.length)
	room.Int = number.Int64()
	end := sequence{first: address{ptr: room}, elem: more.elem}
	move := func(k *ir.Value) { f.move(f.at(end, k), f.at(more, k), more.elem) }
	if !listed {
		f.count(more.length, move)
	}
	for k := range n {
		move(f.Long(k))
	}
}

// literalLength is the number of elements in v, if it is a slice literal.
func literalLength(v ssa.Value) (n int64, ok bool) {
	if s, ok := v.(*ssa.Slice); ok {
		if array, ok := s.X.(*ssa.Alloc); ok && array.Comment == "slicelit" {
			return elemOf(array.Type()).(*types.Array).Len(), true
		}
	}
	return 0, false
}

// Offsets is where the named fields of a struct begin.
func (l *Lowerer) Offsets(t types.Type, names []string) (offsets []int64) {
	for _, m := range l.members(t) {
		if slices.Contains(names, m.Name()) {
			offsets = append(offsets, m.offset)
		}
	}
	return offsets
}
