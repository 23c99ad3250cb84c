package lower

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A loop's types and funcs are a closed set, numbered from 1 as they are met.
// Whatever depends on which of them a value has is a call of a dispatcher,
// which gets its cases once all the code that asks for it has been translated.

type dynamicState struct {
	types       []*dynamicType
	typeNumbers typeutil.Map // to *dynamicType
	funcs       []*dynamicFunc
	funcNumbers map[funcIdentity]*dynamicFunc

	typeSwitches []*typeSwitch
	funcSwitches []*funcSwitch

	// fromHost is set when all is translated that the loop reaches with values of its own making.
	fromHost bool
}

// A dynamicType is a type that an interface value may have.
type dynamicType struct {
	typ    types.Type
	number int64
	made   bool // the kernel converts it to an interface
}

func (l *Lowerer) dynamicType(t types.Type) *dynamicType {
	t = types.Default(t)
	known, _ := l.dynamic.typeNumbers.At(t).(*dynamicType)
	if known == nil {
		known = &dynamicType{typ: t, number: int64(len(l.dynamic.types) + 1)}
		l.dynamic.types = append(l.dynamic.types, known)
		l.dynamic.typeNumbers.Set(t, known)
	}
	return known
}

// A perType is an operation on interface values that has code of its own for each dynamic type.
type perType struct {
	name  string     // with over and about, tells it from other operations
	over  types.Type // the static type of the values
	about types.Type // nil, or another type on which each depends

	params, results []types.Type

	// each emits the code for x, which has been taken out of its box. For the nil interface, t is nil.
	each   func(f *function, t types.Type, x value, args []value) []value
	derefs bool // nil panics as a nil pointer does, and each is not asked
}

// byType applies op to the interface value x.
func (f *function) byType(op perType, x value, args ...value) []value {
	return f.callTyped(f.typeSwitch(op).fn, op.results, append([]value{x}, args...)...)
}

// A dispatcher is a function with a Dispatch, and the numbers that have been considered for it.
type dispatcher struct {
	fn         *ir.Func
	considered map[int64]bool
}

func (l *Lowerer) newDispatcher(name string, params, results []types.Type) dispatcher {
	f, _ := l.declareThunk(name, params, results)
	f.out.Dispatch = &ir.Dispatch{}
	return dispatcher{f.out, map[int64]bool{}}
}

// addDefault has d call ifNil for the number 0, and unseen code for any other that has no case.
func (l *Lowerer) addDefault(d dispatcher, params, results []types.Type, ifNil func(*function, []value) []value) {
	d.fn.Dispatch.Default = l.thunk(d.fn.Name+" of other", params, results, func(f *function, args []value) []value {
		unseen, isNil := f.out.NewBlock(), f.out.NewBlock()
		f.Branch(f.with(ir.Ne, args[0][0], 0), unseen, isNil)
		f.Block = unseen
		f.callUnseen(params, args)
		f.Block = isNil
		return ifNil(f, args)
	})
}

func dereferenceNil(f *function, _ []value) []value {
	f.fail(&ir.Failure{Kind: plan.NilPointer}, f.Long(0))
	return nil
}

// isNew reports, once, that it is time to consider a number.
func (l *Lowerer) isNew(d dispatcher, number int64, made bool) bool {
	if d.considered[number] || !made && !l.dynamic.fromHost {
		return false
	}
	d.considered[number] = true
	return true
}

func (l *Lowerer) addCase(d dispatcher, number int64, fn *ir.Func) {
	d.fn.Dispatch.Cases = append(d.fn.Dispatch.Cases, ir.Case{Number: number, Func: fn, FromHost: l.dynamic.fromHost})
}

// A typeSwitch is the dispatcher of a perType.
type typeSwitch struct {
	dispatcher
	perType
}

func (op perType) operands() []types.Type { return append([]types.Type{op.over}, op.params...) }

func (l *Lowerer) typeSwitch(op perType) *typeSwitch {
	op.over = op.over.Underlying()
	for _, s := range l.dynamic.typeSwitches {
		if s.name == op.name && types.Identical(s.over, op.over) && types.Identical(s.about, op.about) {
			return s
		}
	}
	s := &typeSwitch{l.newDispatcher(op.name, op.operands(), op.results), op}
	l.dynamic.typeSwitches = append(l.dynamic.typeSwitches, s)
	l.addDefault(s.dispatcher, op.operands(), op.results, func(f *function, args []value) []value {
		if op.derefs {
			return dereferenceNil(f, args)
		}
		return op.each(f, nil, nil, args[1:])
	})
	return s
}

// fillTypeSwitches gives them the cases that they lack, and reports whether there were any.
func (l *Lowerer) fillTypeSwitches() (grew bool) {
	for _, s := range l.dynamic.typeSwitches {
		for _, t := range l.dynamic.types {
			if !l.isNew(s.dispatcher, t.number, t.made) || !satisfies(t.typ, s.over) {
				continue
			}
			grew = true
			name := s.name + " of " + typename.Short(t.typ)
			l.addCase(s.dispatcher, t.number, l.thunk(name, s.operands(), s.results, func(f *function, args []value) []value {
				return s.each(f, t.typ, f.unbox(t.typ, args[0]), args[1:])
			}))
		}
	}
	return grew
}

// satisfies reports whether t implements an interface type.
func satisfies(t, iface types.Type) bool {
	return types.Implements(t, iface.Underlying().(*types.Interface))
}
