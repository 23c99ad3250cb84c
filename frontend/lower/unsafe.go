package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	fromInteger   = "it makes a pointer from an integer that is not plainly a pointer plus an offset; use unsafe.Add, or index a slice"
	fromAnywhere  = "it converts an unsafe.Pointer that may point to memory which is not sent to the device; use a typed pointer or a slice"
	beyondPointee = "it reaches beyond what a pointer points to, and only that is sent to the device; start from a slice"
	hidesPointers = "it converts between types whose pointers are in different places; use unsafe.Slice or unsafe.String"

	misaligned = "an unsafe conversion gives a pointer that is not aligned for its type"
)

// dataState is what a loop's uses of package unsafe leave to be settled at its end.
type dataState struct {
	wild    bool        // some memory is accessed by two types
	punned  bool        // some numbers are
	relayed []*ir.Value // refusals that stand only if some function hands on a pointer of unknown extent
	spares  []*ir.Value // requests for capacity that stand only if there are any of those, where pointers lose their slices
}

// finishData runs when all of a loop has been translated.
func (l *Lowerer) finishData() {
	for _, ref := range l.refs {
		ref.Wild, ref.Punned = l.data.wild, l.data.punned && ref.Role == ir.Plain
	}
	if len(l.data.relayed) == 0 {
		withdraw(l.data.spares)
		l.data.spares = nil
		return
	}
	l.data.spares = nil
	for fn := range l.funcs {
		if !isTrusted(fn) && handsOnUnknown(fn) {
			return
		}
	}
	withdraw(l.data.relayed)
	l.data.relayed = nil
}

func withdraw(tentative []*ir.Value) {
	for _, v := range tentative {
		v.Remove()
		v.Block.Func.Sweep()
	}
}

// isTrusted reports whether fn is known to use unsafe pointers only for memory that is there, and by its own type.
func isTrusted(fn *ssa.Function) bool {
	return fn == nil || isLibrary(packagePath(fn)) || packagePath(fn) == "sync/atomic"
}

// convertUnsafe translates a conversion to or from unsafe.Pointer.
func (f *function) convertUnsafe(v *ssa.Convert) value {
	from, to, x := v.X.Type(), v.Type(), f.value(v.X)
	switch {
	case is(to, types.IsInteger):
		return value{f.Emit(ir.Bitcast, ir.I64, x[0])}
	case is(from, types.IsInteger):
		if p := pointerBehind(v.X); p != nil {
			return value{f.Emit(ir.Offset, ir.Ptr, f.scalar(p), f.bytesAdded(v.X, p))}
		}
		if c, ok := v.X.(*ssa.Const); !isTrusted(f.source) && (!ok || c.Uint64() != 0) {
			return f.refuseValue(v, fromInteger)
		}
		return value{f.Emit(ir.Bitcast, ir.Ptr, x[0])}
	case isTrusted(f.source):
		return x
	case isUnsafePointer(to):
		f.spareIfRelayed(originOf(v.X))
		return x
	}
	return f.cast(v)
}

// bytesAdded is what the integer v adds to the address p, which is behind it.
func (f *function) bytesAdded(v, p ssa.Value) *ir.Value {
	switch v := definition(v).(type) {
	case *ssa.Convert:
		return f.Long(0)
	case *ssa.BinOp:
		if v.Op == token.ADD || v.Op == token.SUB {
			return f.Op(integerOps[v.Op], f.bytesAdded(v.X, p), f.scalar(v.Y))
		}
	}
	return f.Op(ir.Sub, f.scalar(v), f.Emit(ir.Bitcast, ir.I64, f.scalar(p)))
}

// cast translates a conversion from unsafe.Pointer to a pointer type.
func (f *function) cast(v *ssa.Convert) value {
	t, p, o := elemOf(v.Type()), f.scalar(v.X), originOf(v.X)
	f.checkExtent(o, sizeOf(t))
	f.spareForCast(v, o)
	if o.pointee != nil && !o.moved && !f.pointersAgree(o.pointee, t) {
		f.refuse(hidesPointers)
	}
	if o.pointee == nil || !f.refsSuffice(o.pointee, t) {
		f.data.wild = true
	} else if f.Layout(innermost(o.pointee)) != f.Layout(innermost(t)) {
		f.data.punned = true
	}
	alignment := sizes.Alignof(t)
	switch {
	case alignment == 1 || o.isAligned(alignment):
	case !hasPointers(t) && isLoadedAtOnce(v):
		// amd64 reads a word at any address, and devices do not.
		f.require(plan.NilPointer, f.with(ir.Ne, p, 0))
		aligned := f.temporary(t)
		f.move(aligned, address{ptr: p}, types.NewArray(byteType, sizeOf(t)))
		return value{aligned.ptr}
	default:
		excess := f.with(ir.And, f.Emit(ir.Bitcast, ir.I64, p), alignment-1)
		f.check(&ir.Failure{Kind: plan.Unfit, Message: misaligned}, f.with(ir.Eq, excess, 0), f.Long(0), f.Long(0))
	}
	return value{p}
}

func isLoadedAtOnce(p *ssa.Convert) bool {
	all := users(p)
	return len(all) == 1 && loadOf(all[0]) != nil && isQuiet(p, all[0], p)
}

// checkExtent refuses an access of size bytes, or of any number if size is negative, unless the device has them.
func (f *function) checkExtent(o origin, size int64) {
	switch {
	case o.kind == relayed:
		f.data.relayed = append(f.data.relayed, f.EmitAux(ir.Refuse, ir.Void, ir.Reason(fromAnywhere)))
	case o.kind == foreign:
		f.refuse(fromAnywhere)
	case !o.holds(size):
		f.refuse(beyondPointee)
	}
}

// refsSuffice reports whether the Refs of accesses to a u meet those of accesses to the t in the same place.
func (l *layouts) refsSuffice(t, u types.Type) bool {
	t, u = innermost(t), innermost(u)
	return l.Layout(t) == l.Layout(u) || !hasPointers(t) && is(u, types.IsNumeric)
}

// pointersAgree reports whether a t and a u in one place have their pointers in the same words, as far as both go.
func (l *layouts) pointersAgree(t, u types.Type) bool {
	t, u = innermost(t), innermost(u)
	if l.Layout(t) == l.Layout(u) || !hasPointers(t) && !hasPointers(u) {
		return true
	}
	if l.isLarge(t) || l.isLarge(u) {
		return false
	}
	pointers := func(of types.Type) []leaf {
		return slices.DeleteFunc(slices.Clone(l.leaves(of)), func(w leaf) bool {
			return w.typ != ir.Ptr || w.offset >= min(sizeOf(t), sizeOf(u))
		})
	}
	isAddress := func(w leaf) bool {
		return slices.Contains([]ir.Role{ir.Pointer, ir.SliceData, ir.StringData}, w.ref.Role)
	}
	return slices.EqualFunc(pointers(t), pointers(u), func(a, b leaf) bool {
		return a.offset == b.offset && (isAddress(a) && isAddress(b) || a.ref.Role == b.ref.Role && a.ref.Type == b.ref.Type)
	})
}

// innermost is the element type of an array, of any number of dimensions, or else t.
func innermost(t types.Type) types.Type {
	if array, ok := t.Underlying().(*types.Array); ok {
		return innermost(array.Elem())
	}
	return t
}

func isUnsafePointer(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.UnsafePointer])
}

// unsafeSequence translates unsafe.Slice and unsafe.String.
func (f *function) unsafeSequence(v *ssa.Call, name string) value {
	first, length := v.Call.Args[0], v.Call.Args[1]
	p, n, elem := f.scalar(first), f.long(length), elemOf(v.Type())
	if !isTrusted(f.source) {
		o, size := originOf(first), int64(-1)
		if n.Op == ir.Const {
			size = n.Int * sizeOf(elem)
		}
		f.checkExtent(o, size)
		f.spareForBytes(o, f.with(ir.Mul, n, sizeOf(elem)))
		if o.kind != inSequence || builtinName(length) != "len" {
			f.callSlice(elem, "Check"+name, nil, p, n)
		}
	}
	return value{p, n, n}[:len(f.leaves(v.Type()))]
}

// offsetOf evaluates unsafe.Offsetof in generic code, where it is no constant.
func (f *function) offsetOf(v *ssa.Call) (offset int64) {
	var start token.Pos // go/ssa puts the implicit selections of embedded fields there
	for n := range ast.Preorder(f.source.Syntax()) {
		if call, ok := n.(*ast.CallExpr); ok && call.Lparen == v.Pos() {
			start = ast.Unparen(call.Args[0]).Pos()
		}
	}
	selection := v.Call.Args[0]
	if p := loadOf(selection); p != nil {
		selection = p
	}
	for explicit := true; explicit || selection.Pos() == start; explicit = false {
		switch s := selection.(type) {
		case *ssa.FieldAddr:
			offset, selection = offset+f.members(elemOf(s.X.Type()))[s.Field].offset, s.X
		case *ssa.Field:
			offset, selection = offset+f.members(s.X.Type())[s.Field].offset, s.X
		default:
			return offset
		}
	}
	return offset
}
