package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An address is a pointer that is not nil, with the struct field that it is known to point into.
type address struct {
	ptr   *ir.Value
	field string
}

func (f *function) addr(v *ir.Var) *ir.Value {
	p := f.EmitAux(ir.Addr, ir.Ptr, v)
	p.Name = v.Name
	return p
}

// local makes an uninitialised variable.
func (f *function) local(t types.Type, name string) address {
	p := f.EmitAux(ir.Local, ir.Ptr, &ir.Var{Kind: ir.Automatic, Name: name, Layout: f.Layout(t)})
	p.Name = name
	return address{ptr: p}
}

func (f *function) temporary(t types.Type) address { return f.local(t, "tmp") }

// spill puts x in a new variable.
func (f *function) spill(t types.Type, x value) address {
	at := f.temporary(t)
	f.store(at, t, x)
	return at
}

func (f *function) allocate(v *ssa.Alloc) value {
	if isOmitted(v) {
		return nil
	}
	t := elemOf(v.Type())
	at := f.local(t, nameOf(v))
	if !isAssignedAtOnce(v) {
		f.clear(at, t)
	}
	return value{at.ptr}
}

// isAssignedAtOnce reports whether all of v is overwritten before anything else can use it.
func isAssignedAtOnce(v *ssa.Alloc) bool {
	for _, user := range users(v) {
		if user.Block() == v.Block() {
			store, ok := user.(*ssa.Store)
			return ok && store.Addr == v
		}
	}
	return false
}

// dereference panics if p is nil.
func (f *function) dereference(p ssa.Value) address {
	ptr := f.scalar(p)
	if !isNeverNil(p) {
		f.require(plan.NilPointer, f.with(ir.Ne, ptr, 0))
	}
	return address{ptr, f.fieldOf(p)}
}

func isNeverNil(p ssa.Value) bool {
	switch p := p.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Phi: // naive form joins only the copies of a loop variable
		return true
	case *ssa.FreeVar:
		return p.Parent().Parent() != nil // a literal's is a variable's address; a method value's is its receiver
	}
	return false
}

func (f *function) fieldOf(p ssa.Value) string {
	switch p := p.(type) {
	case *ssa.FieldAddr:
		return f.members(elemOf(p.X.Type()))[p.Field].id
	case *ssa.IndexAddr:
		return f.fieldOf(p.X)
	}
	return ""
}

// read translates *p.
func (f *function) read(v *ssa.UnOp) value {
	t := v.Type()
	if _, isRuntimeError := runtimeError(v); isRuntimeError || isOmitted(v.X) {
		return f.zero(t)
	}
	from := f.dereference(v.X)
	switch {
	case len(users(v)) == 0: // as in &*p
		return nil
	case f.isLarge(t) && f.canStayInPlace(v):
		return value{from.ptr}
	case isIndexedByVariable(v) && f.canStayInPlace(v):
		f.homes[v] = from
	}
	x := f.load(from, t)
	if name := nameOf(v.X); name != "" && !f.isLarge(t) {
		for i, w := range f.leaves(t) {
			x[i].Name = name + w.suffix
		}
	}
	return x
}

// nameOf is the name of the variable or field at p, if it is one.
func nameOf(p ssa.Value) string {
	switch p := p.(type) {
	case *ssa.Alloc:
		if !slices.Contains([]string{"complit", "new", "rangeindex", "rangeint.iter"}, p.Comment) {
			return p.Comment
		}
	case *ssa.FreeVar, *ssa.Global:
		return p.Name()
	case *ssa.FieldAddr:
		return elemOf(p.X.Type()).Underlying().(*types.Struct).Field(p.Field).Name()
	}
	return ""
}

// assign translates *to = v.
func (f *function) assign(to address, v ssa.Value) {
	if c, ok := v.(*ssa.Const); ok && c.Value == nil {
		f.clear(to, v.Type())
		return
	}
	f.store(to, v.Type(), f.value(v))
}

func (f *function) load(from address, t types.Type) (x value) {
	if f.isLarge(t) {
		return value{f.spill(t, value{from.ptr}).ptr}
	}
	for _, w := range f.leaves(t) {
		x = append(x, f.EmitAux(ir.Load, w.typ, f.ref(w, from.field), f.Offset(from.ptr, w.offset)))
	}
	return x
}

func (f *function) store(to address, t types.Type, x value) {
	if f.isLarge(t) {
		f.move(to, address{ptr: x[0]}, t)
		return
	}
	for i, w := range f.leaves(t) {
		f.EmitAux(ir.Store, ir.Void, f.ref(w, to.field), f.Offset(to.ptr, w.offset), x[i])
	}
}

// move copies a t between places that are the same or disjoint.
func (f *function) move(to, from address, t types.Type) {
	f.eachPiece(t, []address{to, from}, func(p piece) { f.store(p.at[0], p.typ, f.load(p.at[1], p.typ)) })
}

func (f *function) clear(at address, t types.Type) {
	f.eachPiece(t, []address{at}, func(p piece) { f.store(p.at[0], p.typ, f.zero(p.typ)) })
}

// A piece is a part of a type that is small enough to load, in each of several values.
type piece struct {
	typ   types.Type
	at    []address
	blank bool // it lies in a field named _
}

// eachPiece emits visit's code for every piece of the values of type t. A
// large array becomes a loop, so the code is as long as the type's declaration.
func (f *function) eachPiece(t types.Type, at []address, visit func(piece)) {
	var walk func(piece)
	walk = func(p piece) {
		inside := func(t types.Type, blank bool, step func(address) address) {
			inner := piece{typ: t, blank: p.blank || blank}
			for _, a := range p.at {
				inner.at = append(inner.at, step(a))
			}
			walk(inner)
		}
		switch array, isArray := p.typ.Underlying().(*types.Array); {
		case !f.isLarge(p.typ):
			visit(p)
		case isArray:
			f.count(f.Long(array.Len()), func(k *ir.Value) {
				inside(array.Elem(), false, func(a address) address { return f.element(a, array.Elem(), k) })
			})
		default:
			for _, m := range f.members(p.typ) {
				inside(m.Type(), m.Name() == "_", func(a address) address { return f.member(a, m) })
			}
		}
	}
	walk(piece{typ: t, at: at})
}

func (f *function) member(of address, m member) address {
	return address{f.Offset(of.ptr, m.offset), m.id}
}

// element is the address of element k of the array that starts at first.
func (f *function) element(first address, elem types.Type, k *ir.Value) address {
	size := sizeOf(elem)
	switch {
	case k.Op == ir.Const || size == 0:
		return address{f.Offset(first.ptr, k.Int*size), first.field}
	case size > 1:
		k = f.with(ir.Mul, k, size)
	}
	return address{f.Emit(ir.Offset, ir.Ptr, first.ptr, k), first.field}
}
