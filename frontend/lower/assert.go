package lower

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// assert translates x.(T), to which go/ssa also reduces type switches.
func (f *function) assert(v *ssa.TypeAssert) value {
	static, wanted, x := v.X.Type(), v.AssertedType, f.value(v.X)
	if homeOf(pointee(wanted)) == "runtime" && !types.IsInterface(wanted) {
		return f.refuseValue(v, runtimeErrorType)
	}
	var ok *ir.Value
	result := func() value { return x }
	if types.IsInterface(wanted) {
		ok = f.implements(static, x, wanted)
	} else {
		ok = f.hasType(x, wanted)
		result = func() value { return f.unbox(wanted, x) }
	}
	switch {
	case v.CommaOk:
		at := f.temporary(wanted)
		f.clear(at, wanted)
		f.when(ok, func() { f.store(at, wanted, result()) })
		f.tuples[v] = []value{f.load(at, wanted), {ok}}
		return nil
	case guardsMethodValue(v):
		f.require(plan.NilPointer, ok)
	default:
		f.failUnless(ok, func() { f.failAssertion(static, x, wanted) })
	}
	return result()
}

// guardsMethodValue reports whether v is no assertion of the user's, but go/ssa's check that the i of i.M is not nil.
func guardsMethodValue(v *ssa.TypeAssert) bool {
	if len(users(v)) > 0 || v.X.Referrers() == nil {
		return false
	}
	return slices.ContainsFunc(users(v.X), func(user ssa.Instruction) bool {
		_, binds := user.(*ssa.MakeClosure)
		return binds
	})
}

// failAssertion ends the block with the panic of x.(wanted).
func (f *function) failAssertion(static types.Type, x value, wanted types.Type) {
	have, want := f.typeName(static, x), f.stringConstant(f.printedName(wanted))
	if types.IsInterface(wanted) {
		op := perType{name: "missing method of " + typename.Short(wanted), over: static, about: wanted}
		f.failIn("panicOnInterface", have, want, f.textByType(op, x, func(t types.Type) string { return missingMethod(t, wanted) }))
		return
	}
	home := f.textByType(perType{name: "package", over: static}, x, homeOf)
	f.failIn("panicOnType", f.stringConstant(f.printedName(static)), have, home, want, f.stringConstant(homeOf(wanted)))
}

// missingMethod is the one that Go names when t does not implement an interface: exported ones come first.
func missingMethod(t, iface types.Type) string {
	methods := slices.Collect(iface.Underlying().(*types.Interface).Methods())
	slices.SortStableFunc(methods, func(a, b *types.Func) int {
		return cmp.Or(cmp.Compare(either(a.Exported(), 0, 1), either(b.Exported(), 0, 1)), cmp.Compare(a.Name(), b.Name()))
	})
	for _, m := range methods {
		own, _, _ := types.LookupFieldOrMethod(t, false, m.Pkg(), m.Name())
		if _, isMethod := own.(*types.Func); !isMethod || !types.Identical(own.Type(), m.Type()) {
			return m.Name()
		}
	}
	return ""
}

// homeOf is the path of the package that declares t, if t is a named type.
func homeOf(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

// pointee is t without its star, if it has one.
func pointee(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	return types.Unalias(t)
}
