package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// callReplacer translates a call of a method of strings.Replacer. On the host
// the first call chooses an algorithm, under a lock, and keeps it. A device uses
// that one if it is there, and otherwise chooses anew without keeping it.
func (f *function) callReplacer(call *ssa.Call) value {
	callee, _ := f.callee(&call.Call)
	method := callee.Object().(*types.Func)
	receiver := method.Signature().Recv().Type()
	members := f.members(elemOf(receiver))
	i := slices.IndexFunc(members, func(m member) bool { return types.IsInterface(m.Type()) })
	choose := f.prog.MethodSets.MethodSet(receiver).Lookup(method.Pkg(), "build")
	if i < 0 || choose == nil {
		return f.refuseValue(call, unknownGo)
	}
	var args []value
	for _, arg := range call.Call.Args {
		args = append(args, f.value(arg))
	}
	t := members[i].Type()
	kept := f.load(f.member(f.dereference(call.Call.Args[0]), members[i]), t)
	algorithm := f.spill(t, kept)
	f.when(f.with(ir.Eq, kept[typeLeaf], 0), func() { f.store(algorithm, t, f.callFunction(f.prog.MethodValue(choose), args[0])[0]) })
	namesake := f.prog.MethodSets.MethodSet(t).Lookup(nil, method.Name()).Obj().(*types.Func)
	return f.deliverValues(call, f.invoke(t, namesake, f.load(algorithm, t), args[1:]...))
}
