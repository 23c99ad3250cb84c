package lower

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// This file hashes the keys of maps. Package marshal does the same on the host.

func (f *function) hashOf(v *ssa.Call) value {
	key, empty := v.Call.Args[0], v.Call.Args[1]
	return value{f.mix(f.Long(0), key.Type(), f.value(key), f.scalar(empty))}
}

// mix takes the hash h on over x, whose type is comparable. Empty chooses the wording of a panic.
func (f *function) mix(h *ir.Value, t types.Type, x value, empty *ir.Value) *ir.Value {
	if f.isLarge(t) {
		hash := f.newCell("hash", h)
		f.eachPiece(t, []address{{ptr: x[0]}}, func(p piece) {
			if !p.blank {
				hash.set(f.mix(hash.get(), p.typ, f.load(p.at[0], p.typ), empty))
			}
		})
		return hash.get()
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		for i := int64(0); i < u.Len() && len(x) > 0; i++ {
			h = f.mix(h, u.Elem(), f.part(x, t, u.Elem(), i*sizeOf(u.Elem())), empty)
		}
	case *types.Struct:
		for _, m := range f.members(t) {
			if m.Name() != "_" {
				h = f.mix(h, m.Type(), f.part(x, t, m.Type(), m.offset), empty)
			}
		}
	case *types.Interface:
		return f.mixDynamic(f.mixScalar(h, x[typeLeaf]), t, x, empty)
	default:
		if is(t, types.IsString) {
			return f.callRuntime("mixString", h, x[dataLeaf], x[lengthLeaf])[0]
		}
		for _, scalar := range x {
			h = f.mixScalar(h, scalar)
		}
	}
	return h
}

func (f *function) mixScalar(h, x *ir.Value) *ir.Value {
	switch x.Type {
	case ir.Bool:
		x = f.Op(ir.Select, x, f.Long(1), f.Long(0))
	case ir.Ptr:
		x = f.Emit(ir.Bitcast, ir.I64, x)
	case ir.F32, ir.F64:
		bits := f.Emit(ir.Bitcast, ir.IntOfSize(x.Type.Size()), x)
		x = f.Op(ir.Select, f.with(ir.FEq, x, 0), f.like(bits, 0), bits) // -0 is the same key as 0
	}
	return f.callRuntime("mixWord", h, f.Resize(x, ir.I64, false))[0]
}

// mixDynamic takes the hash h on over the value that the interface x holds.
func (f *function) mixDynamic(h *ir.Value, static types.Type, x value, empty *ir.Value) *ir.Value {
	hashType := types.Typ[types.Uint64]
	return f.byType(perType{
		name: "hash", over: static, params: []types.Type{hashType, boolType}, results: []types.Type{hashType},
		each: func(f *function, t types.Type, x value, args []value) []value {
			h, empty := args[0][0], args[1][0]
			switch {
			case t == nil:
			case types.Comparable(t):
				h = f.mix(h, t, x, empty)
			default:
				name := f.constant(ssa.NewConst(constant.MakeString(typename.Short(t)), stringType))
				f.callRuntime("unhashable", name[dataLeaf], name[lengthLeaf], empty)
			}
			return []value{{h}}
		},
	}, x, value{h}, value{empty})[0][0]
}

func (f *function) holdsNaN(v *ssa.Call) value {
	key := v.Call.Args[0]
	if !canHoldNaN(key.Type()) {
		return value{f.out.Bool(false)}
	}
	return value{f.Op(ir.Not, f.equal(key.Type(), f.value(key), f.value(key)))}
}

func canHoldNaN(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return canHoldNaN(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(v *types.Var) bool { return canHoldNaN(v.Type()) })
	}
	return types.IsInterface(t) || is(t, types.IsFloat|types.IsComplex)
}
