package lower

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/format"
	"github.com/gokernel/gokernel/ir"
)

// A call of package fmt is taken apart when generating. Its format is a
// constant, so each operand becomes the few steps of device/std/fmt that its
// verb and type ask for. Only operands of interface types need a dispatcher.

type formatState struct {
	prints   bool
	dynamic  []directive // those that have dispatchers, which are named by their places here
	helpers  []formatHelper
	messages []panicMessage // those that have no body yet
	borrows  bool           // one is left to the host, with operands that can change
}

// A formatter is a function of package fmt.
type formatter struct {
	name string
	to   destination
}

type destination int

const (
	toString destination = iota
	toError
	toOutput
	toWriter // the first operand
	toSlice  // likewise
)

// The numbers of the files that a kernel prints to.
const standardOutput, standardError = 1, 2

func formatters() []formatter {
	all := []formatter{{"Errorf", toError}}
	for _, family := range []formatter{{"Sprint", toString}, {"Print", toOutput}, {"Fprint", toWriter}, {"Append", toSlice}} {
		all = append(all, family, formatter{family.name + "ln", family.to}, formatter{family.name + "f", family.to})
	}
	return all
}

func (m formatter) hasFormat() bool { return strings.HasSuffix(m.name, "f") }
func (m formatter) endsLine() bool  { return strings.HasSuffix(m.name, "ln") }

func formatHooks() map[string]hook {
	hooks := reflectionHooks()
	for _, m := range formatters() {
		hooks["fmt."+m.name] = func(f *function, call *ssa.Call) value { return f.formatCall(m, call) }
	}
	hooks[runtimePath+".canChange"] = (*function).operandCanChange
	hooks[runtimePath+".unfit"] = func(f *function, call *ssa.Call) value {
		f.fitIf(f.out.Bool(false), stringOf(call.Call.Args[0].(*ssa.Const)))
		return nil
	}
	return hooks
}

func (f *function) formatCall(m formatter, call *ssa.Call) value {
	r := f.requestOf(m, &call.Call)
	if why := r.whyNot(isInPanic(f.source, call)); why != "" {
		if !isInPanic(f.source, call) {
			return f.refuseValue(call, ir.Reason(why))
		}
		f.fitIf(f.out.Bool(false), why)
		return f.zero(call.Call.Signature().Results().At(0).Type())
	}
	p, first := f.newPrinter(), call.Call.Args[0]
	result := p.run(r)
	switch m.to {
	case toOutput:
		f.emitText(standardOutput, result)
		return f.deliverValues(call, []value{{result[lengthLeaf]}, f.zero(errorType)})
	case toWriter:
		write := first.Type().Underlying().(*types.Interface).Method(0)
		return f.deliverValues(call, f.invoke(first.Type(), write, f.value(first), p.bytes()))
	case toSlice:
		return f.callLibrary("std/fmt", "Text", f.value(first), result)
	}
	return result
}

// callLibrary calls a function of a package of the device library, and returns the leaves of its results.
func (f *function) callLibrary(dir, name string, args ...value) value {
	return f.Call(f.libraryFunc(dir, name), slices.Concat(args...)...)
}

func (l *Lowerer) libraryFunc(dir, name string) *ir.Func {
	return l.translate(l.cfg.Library[dir].Func(name))
}

func (f *function) emitText(file int64, text value) {
	f.format.prints = true
	f.callLibrary("runtime", "Print", value{f.Long(file)}, text)
}

// run prints what r asks for, and returns it as a string or, for Errorf, an error.
func (p printer) run(r request) value {
	if !r.hasFormat() {
		p.list(r)
		return p.string()
	}
	operands := r.operands
	if r.spread != nil {
		operands = p.unpack(r)
	}
	parsed := format.Parse(*r.constant, len(operands))
	for _, piece := range parsed.Pieces {
		d := directive{Style: piece.Style, wraps: r.to == toError}
		p.width, p.precision = p.amounts(piece, operands)
		if piece.Operand == format.None {
			p.text(piece.Text)
		} else {
			p.operand(d, operands[piece.Operand])
		}
	}
	if r.to == toError {
		return p.wrapError(p.string(), parsed.Wrapped, operands)
	}
	return p.string()
}

// unpack takes out of a slice the operands that the format is meant for.
func (p printer) unpack(r request) (operands []operand) {
	n := format.Operands(*r.constant)
	enough := either(format.Parse(*r.constant, n).Indexed, ir.LeS, ir.Eq)
	p.fitIf(p.Op(enough, p.Long(int64(n)), r.spread[lengthLeaf]), wrongCount)
	for k := range n {
		operands = append(operands, p.spreadOperand(r, p.Long(int64(k))))
	}
	return operands
}

func (f *function) spreadOperand(r request, k *ir.Value) operand {
	return operand{anyType, f.load(f.element(address{ptr: r.spread[dataLeaf]}, anyType, k), anyType)}
}

// list prints operands that have no format.
func (p printer) list(r request) {
	spaceDue := p.newCell("spaceDue", p.out.Bool(false))
	next := func(x operand) {
		spaced := p.out.Bool(true)
		if !r.endsLine() {
			spaced = p.Op(ir.Not, p.isString(x))
		}
		p.when(p.Op(ir.And, spaceDue.get(), spaced), func() { p.text(" ") })
		spaceDue.set(spaced)
		p.operand(plainDirective, x)
	}
	for _, x := range r.operands {
		next(x)
	}
	if r.spread != nil {
		p.count(r.spread[lengthLeaf], func(k *ir.Value) { next(p.spreadOperand(r, k)) })
	}
	if r.endsLine() {
		p.text("\n")
	}
}

func (f *function) isString(x operand) *ir.Value {
	return f.byOperand(perType{
		name: "is a string", results: []types.Type{boolType},
		each: func(f *function, t types.Type, _ value, _ []value) []value {
			return []value{{f.out.Bool(t != nil && is(t, types.IsString))}}
		},
	}, x)[0][0]
}

// wrapError makes the result of Errorf.
func (f *function) wrapError(text value, wrapped []int, operands []operand) value {
	switch len(wrapped) {
	case 0:
		return f.callLibrary("std/fmt", "WrapNone", text)
	case 1:
		return f.callLibrary("std/fmt", "WrapOne", text, f.asError(operands[wrapped[0]]))
	}
	causes := f.zero(types.NewSlice(errorType))
	for _, k := range slices.Compact(slices.Sorted(slices.Values(wrapped))) {
		causes = f.callLibrary("std/fmt", "AddCause", causes, f.asError(operands[k]))
	}
	return f.callLibrary("std/fmt", "WrapMany", text, causes)
}

// asError is x if that is an error, or else nil.
func (f *function) asError(x operand) value {
	switch isError := satisfies(x.typ, errorType); {
	case isError:
		return f.boxed(x)
	case !types.IsInterface(x.typ):
		return f.zero(errorType)
	}
	result := f.spill(errorType, f.zero(errorType))
	f.when(f.implements(x.typ, x.value, errorType), func() { f.store(result, errorType, x.value) })
	return f.load(result, errorType)
}

// print translates the built-in print and println, which know no methods.
func (f *function) print(v *ssa.Call, newline bool) value {
	p := f.newPrinter()
	for i, arg := range v.Call.Args {
		if newline && i > 0 {
			p.text(" ")
		}
		t, x := types.Default(arg.Type()), f.value(arg)
		if isBasic(t) {
			p.basic(plainDirective, t, x)
			continue
		}
		p.fitIf(f.with(ir.Eq, x[0], 0), printsAddress)
		switch t.Underlying().(type) {
		case *types.Interface:
			p.text("(0x0,0x0)")
		case *types.Slice:
			p.text("[0/0]0x0")
		default:
			p.text("0x0")
		}
	}
	if newline {
		p.text("\n")
	}
	f.emitText(standardError, p.string())
	return nil
}
