package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// A func value is a number and an environment: a struct, which never changes,
// of the addresses of a literal's variables or of a method value's receiver.

// A dynamicFunc is a function that a func value may be.
type dynamicFunc struct {
	source *ssa.Function
	symbol string
	number int64
	made   bool // the kernel takes its value
}

// A funcIdentity has a symbol or else a function: go/ssa makes a new one for each mention of T.M.
type funcIdentity struct {
	symbol string
	source *ssa.Function
}

func (l *Lowerer) dynamicFunc(fn *ssa.Function) *dynamicFunc {
	id := funcIdentity{symbol: l.symbolOf(fn)}
	if id.symbol == "" {
		id.source = fn
	}
	known := l.dynamic.funcNumbers[id]
	if known == nil {
		known = &dynamicFunc{source: fn, symbol: id.symbol, number: int64(len(l.dynamic.funcs) + 1)}
		l.dynamic.funcs = append(l.dynamic.funcs, known)
		put(&l.dynamic.funcNumbers, id, known)
	}
	return known
}

// funcValue is fn as a value, with the bindings of all its free variables.
func (f *function) funcValue(fn *ssa.Function, bindings []ssa.Value) value {
	dynamic := f.dynamicFunc(fn)
	dynamic.made = true
	env := f.out.Const(ir.Ptr, 0)
	if t := f.environment(fn); t.NumFields() > 0 {
		at := f.local(t, "closure")
		for i, binding := range f.passed(fn, bindings) {
			m, x := f.members(t)[i], f.value(binding)
			if x == nil { // the list of deferred calls, which nothing adds to
				x = f.zero(m.Type())
			}
			f.store(f.member(at, m), m.Type(), x)
		}
		env = at.ptr
	}
	return value{f.Emit(ir.MakeFunc, ir.Ptr, f.Long(dynamic.number), env)}
}

func (l *Lowerer) environment(fn *ssa.Function) *types.Struct {
	var fields []*types.Var
	for _, v := range l.boundVars(fn) {
		name := v.Name()
		for name == "" || slices.ContainsFunc(fields, func(field *types.Var) bool { return field.Name() == name }) {
			name += "_"
		}
		fields = append(fields, types.NewField(v.Pos(), nil, name, v.Type(), false))
	}
	return types.NewStruct(fields, nil)
}

// callValue calls the func value fn.
func (f *function) callValue(sig *types.Signature, fn value, args ...value) []value {
	parts := []value{{f.Emit(ir.FuncCode, ir.I64, fn[0])}, {f.Emit(ir.FuncEnv, ir.Ptr, fn[0])}}
	s := f.funcSwitch(sig)
	return f.callTyped(s.fn, s.results, append(parts, args...)...)
}

// A funcSwitch is the dispatcher for the func values of one signature.
type funcSwitch struct {
	dispatcher
	sig             *types.Signature
	params, results []types.Type
}

// calls ignores tags, as a conversion of the value does.
func (s *funcSwitch) calls(fn *ssa.Function) bool {
	return types.IdenticalIgnoreTags(s.sig, fn.Signature)
}

func (l *Lowerer) funcSwitch(sig *types.Signature) *funcSwitch {
	for _, s := range l.dynamic.funcSwitches {
		if types.IdenticalIgnoreTags(s.sig, sig) {
			return s
		}
	}
	s := &funcSwitch{sig: sig, results: typesOf(sig.Results())}
	s.params = append([]types.Type{intType, types.Typ[types.UnsafePointer]}, typesOf(sig.Params())...)
	s.dispatcher = l.newDispatcher("call", s.params, s.results)
	l.dynamic.funcSwitches = append(l.dynamic.funcSwitches, s)
	l.addDefault(s.dispatcher, s.params, s.results, dereferenceNil) // last, since it may ask for s
	return s
}

// fillFuncSwitches gives them the cases that they lack, and reports whether there were any.
func (l *Lowerer) fillFuncSwitches() (grew bool) {
	for _, s := range l.dynamic.funcSwitches {
		for _, fn := range l.dynamic.funcs {
			if l.isNew(s.dispatcher, fn.number, fn.made) && s.calls(fn.source) {
				grew = true
				l.addCase(s.dispatcher, fn.number, l.funcCase(s, fn.source))
			}
		}
	}
	return grew
}

// funcCase calls fn with what its environment holds.
func (l *Lowerer) funcCase(s *funcSwitch, fn *ssa.Function) *ir.Func {
	return l.thunk("call of "+fn.RelString(packageOf(fn)), s.params, s.results, func(f *function, args []value) []value {
		env, args := address{ptr: args[1][0]}, args[2:]
		for _, m := range f.members(f.environment(fn)) {
			args = append(args, f.load(f.member(env, m), m.Type()))
		}
		return f.callFunction(fn, args...)
	})
}
