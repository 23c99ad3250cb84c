package lower

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/format"
	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// Why a device cannot format something.
const (
	variableFormat = "it calls fmt.%s with a format that is not a constant; make it one, or format outside the loop"
	unformattable  = "it formats a value of type %s with %%%c; give that type a String method for %%v, pass its parts one by one, or format it outside the loop"
	wrongCount     = "it hands package fmt a slice of more or fewer operands than the format asks for"
	printsAddress  = "it prints an address, which a device does not share with the host"
	methodPanics   = "a method that package fmt calls has panicked"
)

// fitIf gives the loop back to the host unless cond holds.
func (f *function) fitIf(cond *ir.Value, why string) {
	f.check(&ir.Failure{Kind: plan.Unfit, Message: why}, cond, f.Long(0), f.Long(0))
}

// An operand is a value that a function takes as an any, with the type that it had before.
type operand struct {
	typ   types.Type
	value value
}

func (f *function) operandOf(v ssa.Value) operand {
	t := types.Default(unboxed(v).Type())
	if needsBox(v) {
		return operand{t, f.unbox(t, f.value(v))}
	}
	return operand{t, f.value(unboxed(v))}
}

// needsBox reports whether v converts a value that may be large, and so has yet to be copied.
func needsBox(v ssa.Value) bool { return sizeOf(types.Default(unboxed(v).Type())) > maxLeaves }

func (f *function) boxed(x operand) value {
	if types.IsInterface(x.typ) {
		return x.value
	}
	return f.box(x.typ, x.value)
}

// byOperand applies op to x, without a dispatcher if the type is known.
func (f *function) byOperand(op perType, x operand, args ...value) []value {
	if op.over = x.typ; types.IsInterface(x.typ) {
		return f.byType(op, x.value, args...)
	}
	return op.each(f, x.typ, x.value, args)
}

// A request is a call of a formatter.
type request struct {
	formatter
	format   value   // "" if it has none
	constant *string // the same, if it is a constant
	operands []operand
	spread   value // the slice that a call with ... has instead
}

func (f *function) requestOf(m formatter, call *ssa.CallCommon) request {
	r, last := request{formatter: m, format: f.zero(stringType)}, len(call.Args)-1
	if m.hasFormat() {
		r.format = f.value(call.Args[last-1])
		if c, ok := call.Args[last-1].(*ssa.Const); ok {
			r.constant = new(stringOf(c))
		}
	}
	listed, _, ok := variadic(call)
	if !ok {
		r.spread = f.value(call.Args[last])
	}
	for _, v := range listed {
		r.operands = append(r.operands, f.operandOf(v))
	}
	return r
}

// variadic gives the operands that a call lists for its last parameter, and the instructions that put them in a slice.
func variadic(call *ssa.CallCommon) (listed []ssa.Value, packing []ssa.Instruction, ok bool) {
	last := call.Args[len(call.Args)-1]
	n, ok := listLength(last)
	if !ok {
		_, isNil := last.(*ssa.Const)
		return nil, nil, isNil
	}
	array := last.(*ssa.Slice).X.(*ssa.Alloc)
	listed, packing = make([]ssa.Value, n), append([]ssa.Instruction{array}, users(array)...)
	for _, user := range users(array) {
		if element, ok := user.(*ssa.IndexAddr); ok {
			store := users(element)[0].(*ssa.Store)
			listed[element.Index.(*ssa.Const).Int64()], packing = store.Val, append(packing, store)
		}
	}
	return listed, packing, true
}

// formatterOf reports which function of package fmt a call names, if it is one that devices have.
func formatterOf(call *ssa.CallCommon) (formatter, bool) {
	if fn, ok := call.Value.(*ssa.Function); ok && packagePath(fn) == "fmt" {
		for _, m := range formatters() {
			if fn.String() == "fmt."+m.name {
				return m, true
			}
		}
	}
	return formatter{}, false
}

// bypassed lists the instructions of fn that the translations of its calls of package
// fmt look through. Boxing an operand would give its type a case in other dispatchers.
func bypassed(fn *ssa.Function) (steps []ssa.Instruction) {
	for call := range instructions[ssa.CallInstruction](fn) {
		if _, ok := formatterOf(call.Common()); !ok {
			continue
		}
		listed, packing, _ := variadic(call.Common())
		steps = append(steps, packing...)
		for _, v := range listed {
			if box, ok := v.(*ssa.MakeInterface); ok && len(users(box)) == 1 && !needsBox(box) {
				steps = append(steps, box)
			}
		}
	}
	for p := range instructions[*ssa.Panic](fn) {
		if call := messageOf(p.X); call != nil {
			steps = append(steps, call, p.X.(ssa.Instruction))
		}
	}
	return steps
}

// whyNot is the reason why a device cannot carry out r, or "". Composite operands are allowed only if asked for.
func (r request) whyNot(composites bool) string {
	var pieces []format.Piece
	switch {
	case !r.hasFormat():
		for k := range r.operands {
			pieces = append(pieces, format.Plain(k))
		}
	case r.constant == nil:
		return fmt.Sprintf(variableFormat, r.name)
	default:
		pieces = format.Parse(*r.constant, len(r.operands)).Pieces
	}
	for _, piece := range slices.DeleteFunc(pieces, func(p format.Piece) bool { return p.Operand == format.None }) {
		d, t := directive{Style: piece.Style, wraps: r.to == toError}, r.operands[piece.Operand].typ
		if !d.canPrint(t, nil) || !composites && d.takesApart(t) {
			return d.complaint(t)
		}
	}
	return ""
}

func (d directive) complaint(t types.Type) string {
	return fmt.Sprintf(unformattable, typename.Short(t), d.Verb)
}
