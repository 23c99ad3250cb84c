package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// origins lists the values from which the pointer p may be derived: each an
// Input, a Load, a Local, or the Param that points to a partial result.
func origins(p *ir.Value) []*ir.Value {
	var found []*ir.Value
	seen := map[*ir.Value]bool{}
	for work := []*ir.Value{p}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] {
			continue
		}
		seen[v] = true
		switch v.Op {
		case ir.Const:
		case ir.Offset:
			work = append(work, v.Args[0])
		case ir.Select:
			work = append(work, v.Args[1:]...)
		case ir.Phi:
			work = append(work, v.Args...)
		default:
			found = append(found, v)
		}
	}
	return found
}

// split takes the pointer p apart into the one it starts from and the bytes added to that.
func split(p *ir.Value) (root *ir.Value, offsets []*ir.Value) {
	for p.Op == ir.Offset {
		p, offsets = p.Args[0], append(offsets, p.Args[1])
	}
	return p, offsets
}

// splitConstant is split for a pointer at a known distance from its root.
func splitConstant(p *ir.Value) (root *ir.Value, offset int64, ok bool) {
	root, offsets := split(p)
	for _, v := range offsets {
		if v.Op != ir.Const {
			return root, 0, false
		}
		offset += v.Int
	}
	return root, offset, true
}

// isPrivate reports whether an origin is memory that no other thread can reach.
func isPrivate(origin *ir.Value) bool { return origin.Op == ir.Local || origin.Op == ir.Param }

// mayBeShared reports whether p may point to the caller's memory.
func mayBeShared(p *ir.Value) bool {
	return slices.ContainsFunc(origins(p), func(o *ir.Value) bool { return !isPrivate(o) })
}

// accessType is the type that a Load or Store moves.
func accessType(v *ir.Value) ir.Type {
	if v.Op == ir.Store {
		return v.Args[1].Type
	}
	return v.Type
}

// storedPointer is the pointer that v stores, if it is a Store of one.
func storedPointer(v *ir.Value) (p *ir.Value, ok bool) {
	if v.Op == ir.Store && v.Args[1].Type == ir.Ptr {
		return v.Args[1], true
	}
	return nil, false
}

// mayAlias is Ref.MayAlias for accesses that may have no Ref.
func mayAlias(x, y *ir.Ref) bool { return x == nil || y == nil || x.MayAlias(y) }
