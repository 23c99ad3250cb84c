package lower

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// Packages errors and sort reflect on one operand. A device has generic code in
// device/std instead, which is instantiated for each type that the operand may have.

func reflectionHooks() map[string]hook {
	hooks := map[string]hook{
		"errors.As":                              (*function).errorsAs,
		libraryPath + "/std/errors.isComparable": (*function).isComparable,
	}
	for _, name := range []string{"Slice", "SliceStable", "SliceIsSorted"} {
		hooks["sort."+name] = func(f *function, call *ssa.Call) value { return f.sortSlice(name, call) }
	}
	return hooks
}

// genericMethod is a method of an instance of a generic type in the device library.
func (l *Lowerer) genericMethod(dir, typeName string, arg types.Type, method string) *ssa.Function {
	pkg := l.cfg.Library[dir]
	pkg.Build()
	instance, err := types.Instantiate(nil, pkg.Type(typeName).Type(), []types.Type{arg}, false)
	if err != nil {
		panic(err)
	}
	return l.prog.LookupMethod(instance, pkg.Pkg, method)
}

func (f *function) isComparable(call *ssa.Call) value {
	return f.byType(perType{
		name: "is comparable", over: errorType, results: []types.Type{boolType},
		each: func(f *function, t types.Type, _ value, _ []value) []value {
			return []value{{f.out.Bool(t == nil || types.Comparable(t))}}
		},
	}, f.value(call.Call.Args[0]))[0]
}

func (f *function) errorsAs(call *ssa.Call) value {
	err, target := call.Call.Args[0], call.Call.Args[1]
	return f.byOperand(perType{
		name: "errors.As", params: []types.Type{errorType, anyType}, results: []types.Type{boolType},
		each: func(f *function, t types.Type, x value, args []value) []value {
			misused := func(complaint string) []value {
				text := constant.StringVal(f.cfg.Library["std/errors"].Const(complaint).Value.Value)
				return []value{f.callLibrary("std/errors", "Misused", args[0], f.stringConstant(text))}
			}
			if t == nil {
				return misused("NoTarget")
			}
			switch p, ok := t.Underlying().(*types.Pointer); {
			case !ok:
				return misused("NotPointer")
			case !types.IsInterface(p.Elem()) && !satisfies(p.Elem(), errorType):
				f.when(f.with(ir.Eq, x[0], 0), func() { misused("NotPointer") })
				return misused("NotError")
			}
			return f.callFunction(f.genericMethod("std/errors", "Target", elemOf(t), "As"), x, args[0], args[1])
		},
	}, f.operandOf(target), f.value(err), f.value(target))[0]
}

func (f *function) sortSlice(name string, call *ssa.Call) value {
	sig := call.Call.Signature()
	results := typesOf(sig.Results())
	return f.deliverValues(call, f.byOperand(perType{
		name: "sort." + name, params: typesOf(sig.Params())[1:], results: results,
		each: func(f *function, t types.Type, x value, args []value) (standIns []value) {
			what := "nil"
			if t != nil {
				if s, ok := t.Underlying().(*types.Slice); ok {
					return f.callFunction(f.genericMethod("std/sort", "Sorter", s.Elem(), name), slices.Concat(x, args[0]))
				}
				what = "a value of type " + typename.Short(t)
			}
			f.fitIf(f.out.Bool(false), "it calls sort."+name+" with "+what+", which is no slice")
			for _, t := range results {
				standIns = append(standIns, f.zero(t))
			}
			return standIns
		},
	}, f.operandOf(call.Call.Args[0]), f.value(call.Call.Args[1])))
}

// standsForReflection reports whether fn is in the device's own fmt, errors or sort, whose lines mean nothing to a user.
func standsForReflection(fn *ssa.Function) bool {
	dir, _ := strings.CutPrefix(packagePath(fn), libraryPath+"/")
	return dir == "std/fmt" || dir == "std/errors" || dir == "std/sort"
}
