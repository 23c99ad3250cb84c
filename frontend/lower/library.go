package lower

import (
	"go/types"
	"maps"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// A hook translates a call that has no Go body to translate, or whose translation depends on its operands.
type hook func(f *function, call *ssa.Call) value

// hookFor finds the hook for calls of fn, if there is one. The tables have the
// names that ssa.Function.String gives, for generic functions before instantiation.
func hookFor(fn *ssa.Function) hook {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	hooks.Do(func() {
		hooks.byName = threadHooks()
		for _, table := range []map[string]hook{dataHooks(), mapHooks(), formatHooks()} {
			maps.Copy(hooks.byName, table)
		}
	})
	return hooks.byName[fn.String()]
}

// hooks is filled on first use, since hooks themselves translate calls.
var hooks struct {
	sync.Once
	byName map[string]hook
}

const (
	libraryPath = "github.com/gokernel/gokernel/device"
	runtimePath = libraryPath + "/runtime"
)

func threadHooks() map[string]hook {
	return map[string]hook{
		runtimePath + ".self": func(f *function, _ *ssa.Call) value { return value{f.Emit(ir.Thread, ir.Ptr)} },
	}
}

// callRuntime calls a function of package device/runtime, from the leaves of its operands to those of its results.
func (f *function) callRuntime(name string, args ...*ir.Value) value {
	return f.Call(f.translate(f.cfg.Library["runtime"].Func(name)), args...)
}

// runtimeType is an instance of a generic type of package device/runtime.
func (l *Lowerer) runtimeType(name string, args ...types.Type) types.Type {
	instance, err := types.Instantiate(nil, l.cfg.Library["runtime"].Type(name).Type(), args, false)
	if err != nil {
		panic(err)
	}
	return instance
}

// runtimeMethod is a method of a runtimeType or of a pointer to one. Methods
// are the only generic code that go/ssa lets its clients instantiate.
func (l *Lowerer) runtimeMethod(receiver types.Type, name string) *ssa.Function {
	runtime := l.cfg.Library["runtime"]
	runtime.Build()
	return l.prog.LookupMethod(receiver, runtime.Pkg, name)
}
