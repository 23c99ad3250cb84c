package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// checkAddresses looks at the numbers that are made from pointers to the caller's memory, which has other addresses on a device.
func checkAddresses(u *unit) {
	for _, f := range u.funcs() {
		numbers := addressNumbers{}
		for _, b := range u.analyses[f].Dom.Order {
			for _, v := range b.Values {
				if isAddressNumber(v) && u.flow.shared(v.Args[0]) && (v.Pos == nil || !v.Pos.Hidden) {
					numbers[v], _ = split(v.Args[0]) // hidden ones, like the hash of a map's key, never show in results
				} else if root, ok := numbers.carriedOn(v); ok {
					numbers[v] = root
				}
			}
		}
		for v := range f.Values() {
			if _, carried := numbers[v]; !carried && slices.ContainsFunc(v.Args, numbers.has) && !numbers.cancelIn(v) {
				u.keepOrder(v, "this depends on an address, which is another on a device; use an index, or compare pointers")
			}
		}
	}
}

func isAddressNumber(v *ir.Value) bool { return v.Op == ir.Bitcast && v.Args[0].Type == ir.Ptr }

// addressNumbers are those that depend on where memory lies. Each is an address in the
// object of some root pointer or, where that is nil, has only low bits that mean anything.
type addressNumbers map[*ir.Value]*ir.Value

// maxAlignment tells a mask that tests alignment from one that makes a hash.
const maxAlignment = 64

func (n addressNumbers) has(v *ir.Value) bool {
	_, ok := n[v]
	return ok
}

// carriedOn reports whether v is such a number because its operands are, and gives its root.
func (n addressNumbers) carriedOn(v *ir.Value) (root *ir.Value, ok bool) {
	if !slices.ContainsFunc(v.Args, n.has) || n.cancelIn(v) {
		return nil, false
	}
	switch v.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
		switch x, y := v.Args[0], v.Args[1]; {
		case !n.has(y):
			return n[x], true
		case !n.has(x) && v.Op != ir.Sub:
			return n[y], true
		}
		return nil, true
	case ir.Not, ir.Trunc, ir.ZExt, ir.SExt:
		return nil, true
	}
	return nil, false
}

// cancelIn reports whether v, which has such operands, does not care where their objects lie.
func (n addressNumbers) cancelIn(v *ir.Value) bool {
	if v.Op == ir.Observe || v.Op == ir.Panic { // the host translates the address of a panic's value
		return true
	}
	if len(v.Args) != 2 {
		return false
	}
	x, y := v.Args[0], v.Args[1]
	isBelow := func(c *ir.Value, limit uint64) bool { return c.Op == ir.Const && uint64(c.Int) < limit }
	isPointer := func(w *ir.Value) bool { return isAddressNumber(w) || w.IsConst(0) }
	switch {
	case v.Op == ir.And:
		return isBelow(x, maxAlignment) || isBelow(y, maxAlignment)
	case v.Op == ir.RemU || v.Op == ir.RemS:
		return isBelow(y, maxAlignment+1) && y.Int&(y.Int-1) == 0
	case (v.Op == ir.Eq || v.Op == ir.Ne) && isPointer(x) && isPointer(y):
		return true
	}
	return (v.Op == ir.Sub || v.Op.Is(ir.Comparison)) && n[x] != nil && n[x] == n[y]
}
