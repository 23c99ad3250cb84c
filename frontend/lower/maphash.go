package lower

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// This file hashes the keys of maps. Package marshal does the same on the host.

func (f *function) hashOf(v *ssa.Call) value {
	key, empty := v.Call.Args[0], v.Call.Args[1]
	return value{f.mix(mixer{"mix", f.scalar(empty)}, f.Long(0), key.Type(), f.value(key))}
}

// A mixer takes a number on over the words and strings of a key.
type mixer struct {
	verb  string    // with Word or String, names the function of package device/runtime that does so
	empty *ir.Value // chooses the wording of a panic
}

// mix takes h on over x, whose type is comparable.
func (f *function) mix(m mixer, h *ir.Value, t types.Type, x value) *ir.Value {
	if f.isLarge(t) {
		hash := f.newCell("hash", h)
		f.eachPiece(t, []address{{ptr: x[0]}}, func(p piece) {
			if !p.blank {
				hash.set(f.mix(m, hash.get(), p.typ, f.load(p.at[0], p.typ)))
			}
		})
		return hash.get()
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		for i := int64(0); i < u.Len() && len(x) > 0; i++ {
			h = f.mix(m, h, u.Elem(), f.part(x, t, u.Elem(), i*sizeOf(u.Elem())))
		}
	case *types.Struct:
		for _, field := range f.members(t) {
			if field.Name() != "_" {
				h = f.mix(m, h, field.Type(), f.part(x, t, field.Type(), field.offset))
			}
		}
	case *types.Interface:
		return f.mixDynamic(m, f.mixScalar(m, h, x[typeLeaf]), t, x)
	default:
		if is(t, types.IsString) {
			return f.callRuntime(m.verb+"String", h, x[dataLeaf], x[lengthLeaf])[0]
		}
		for _, scalar := range x {
			h = f.mixScalar(m, h, scalar)
		}
	}
	return h
}

func (f *function) mixScalar(m mixer, h, x *ir.Value) *ir.Value {
	word := f.bitsOf(x)
	if x.Type.IsFloat() {
		word = f.Op(ir.Select, f.with(ir.FEq, x, 0), f.Long(0), word) // -0 is the same key as 0
	}
	return f.callRuntime(m.verb+"Word", h, word)[0]
}

// bitsOf is those of a scalar, zero-extended.
func (f *function) bitsOf(x *ir.Value) *ir.Value {
	switch x.Type {
	case ir.Bool:
		return f.Op(ir.Select, x, f.Long(1), f.Long(0))
	case ir.Ptr, ir.F32, ir.F64:
		x = f.Emit(ir.Bitcast, ir.IntOfSize(x.Type.Size()), x)
	}
	return f.Resize(x, ir.I64, false)
}

// mixDynamic takes h on over the value that the interface x holds.
func (f *function) mixDynamic(m mixer, h *ir.Value, static types.Type, x value) *ir.Value {
	hashType := types.Typ[types.Uint64]
	return f.byType(perType{
		name: m.verb, over: static, params: []types.Type{hashType, boolType}, results: []types.Type{hashType},
		each: func(f *function, t types.Type, x value, args []value) []value {
			h, empty := args[0][0], args[1][0]
			switch {
			case t == nil:
			case types.Comparable(t):
				h = f.mix(mixer{m.verb, empty}, h, t, x)
			default:
				name := f.constant(ssa.NewConst(constant.MakeString(f.printedName(t)), stringType))
				f.callRuntime("unhashable", name[dataLeaf], name[lengthLeaf], empty)
			}
			return []value{{h}}
		},
	}, x, value{h}, value{m.empty})[0][0]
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
