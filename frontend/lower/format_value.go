package lower

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// operand prints x, or gives the loop back to the host if that cannot be done.
func (p printer) operand(d directive, x operand) {
	if d.Labelled && !types.IsInterface(x.typ) {
		p.text(p.printedName(x.typ) + "=")
		d.Labelled = false
	}
	if !d.canPrint(x.typ, nil) {
		p.fitIf(p.out.Bool(false), d.complaint(x.typ))
		return
	}
	switch m, method := d.mannerOf(x.typ); m {
	case byDynamicType:
		p.dynamic(d, x)
	case asType:
		d.Verb = 's'
		p.basic(d, stringType, p.stringConstant(p.printedName(x.typ)))
	case asMistake:
		p.text("%!" + string(d.Verb) + "(" + p.printedName(x.typ) + "=")
		p.operand(d.forMistake(), x)
		p.text(")")
	case byMethod:
		p.described(d, p.method(x.typ, method), x)
	case asBasic:
		p.basic(d, x.typ, x.value)
	case asCharacters:
		s := p.elementsOf(x)
		p.basic(d, stringType, value{s.first.ptr, s.length})
	default:
		p.store(p.buffer, bytesType, p.callTyped(p.composite(d, x.typ), []types.Type{bytesType}, x.value, p.bytes(), value{p.width, p.precision})[0])
	}
}

// printerParams are what a function that prints takes after the value. It returns the buffer.
var printerParams = []types.Type{bytesType, intType, intType}

// printerOf goes on printing in such a function.
func (f *function) printerOf(args []value) printer {
	return printer{f, f.spill(bytesType, args[0]), args[1][0], args[2][0]}
}

// dynamic prints an interface value.
func (p printer) dynamic(d directive, x operand) {
	absent := "<nil>"
	switch {
	case d.nested && d.GoSyntax:
		absent = p.printedName(x.typ) + "(nil)"
	case !d.nested && !d.isOneOf("vT"):
		absent = "%!" + string(d.Verb) + "(<nil>)"
	}
	if !slices.Contains(p.format.dynamic, d) {
		p.format.dynamic = append(p.format.dynamic, d)
	}
	p.store(p.buffer, bytesType, p.byType(perType{
		name: fmt.Sprint("print ", 1+slices.Index(p.format.dynamic, d)), over: x.typ, about: x.typ,
		params: printerParams, results: []types.Type{bytesType},
		each: func(f *function, t types.Type, x value, args []value) []value {
			p := f.printerOf(args)
			switch {
			case t != nil:
				p.operand(either(d.nested, d.forElement(), d), operand{t, x})
			case !d.nested && d.isOneOf("vT"):
				p.padded(d, true, func() { p.text(absent) })
			default:
				p.text(absent)
			}
			return []value{p.bytes()}
		},
	}, x.value, p.bytes(), value{p.width}, value{p.precision})[0])
}

// described prints what a method says of x. Like package fmt, it forgives a panic if x is a nil pointer.
func (p printer) described(d directive, method *ssa.Function, x operand) {
	call := p.thunk("text of "+typename.Short(x.typ), []types.Type{x.typ, types.NewPointer(stringType)}, nil, func(f *function, args []value) []value {
		f.store(address{ptr: args[1][0]}, stringType, f.callFunction(method, args[0])[0])
		return nil
	})
	text := p.spill(stringType, p.zero(stringType))
	outcome := p.EmitAux(ir.Try, ir.Tuple, call, slices.Concat(x.value, value{text.ptr})...)
	returned := p.with(ir.Eq, p.Extract(outcome, ir.I64, 0), 0)
	if _, isPointer := x.typ.Underlying().(*types.Pointer); isPointer {
		p.when(p.Op(ir.Not, returned), func() {
			p.fitIf(p.with(ir.Eq, x.value[0], 0), methodPanics)
			p.text("<nil>")
		})
	} else {
		p.fitIf(returned, methodPanics)
	}
	if d.isOneOf("vw") {
		d.Verb = 's'
	}
	p.when(returned, func() { p.basic(d, stringType, p.load(text, stringType)) })
}

// A formatHelper is the function that prints a composite type, which may contain itself.
type formatHelper struct {
	directive
	typ types.Type
	fn  *ir.Func
}

func (h formatHelper) isFor(d directive, t types.Type) bool {
	return h.directive == d && types.Identical(h.typ, t)
}

func (l *Lowerer) composite(d directive, t types.Type) *ir.Func {
	if i := slices.IndexFunc(l.format.helpers, func(h formatHelper) bool { return h.isFor(d, t) }); i >= 0 {
		return l.format.helpers[i].fn
	}
	f, args := l.declareThunk("print "+typename.Short(t), append([]types.Type{t}, printerParams...), []types.Type{bytesType})
	l.format.helpers = append(l.format.helpers, formatHelper{d, t, f.out})
	f.Block = f.out.NewBlock()
	p, x := f.printerOf(args[1:]), operand{t, args[0]}
	switch m, _ := d.mannerOf(t); m {
	case asElements:
		p.elements(d, x)
	case asFields:
		p.fields(d, x)
	default:
		p.pointee(d, x)
	}
	f.Return(p.bytes()...)
	return f.out
}

// elementsOf opens up an array or a slice.
func (f *function) elementsOf(x operand) sequence {
	if array, ok := x.typ.Underlying().(*types.Array); ok {
		return sequence{first: f.spill(x.typ, x.value), elem: array.Elem(), length: f.Long(array.Len())}
	}
	return sequence{first: address{ptr: x.value[dataLeaf]}, elem: elemOf(x.typ), length: x.value[lengthLeaf], isSlice: true}
}

func (p printer) elements(d directive, x operand) {
	s := p.elementsOf(x)
	list := func(opening, separator, closing string) {
		p.text(opening)
		p.count(s.length, func(k *ir.Value) {
			p.when(p.with(ir.Ne, k, 0), func() { p.text(separator) })
			p.operand(d.forElement(), operand{s.elem, p.load(p.at(s, k), s.elem)})
		})
		p.text(closing)
	}
	if !d.GoSyntax {
		list("[", " ", "]")
		return
	}
	p.text(either(!d.nested && d.Verb == 'v' && types.Identical(x.typ, bytesType), "[]byte", p.printedName(x.typ)))
	isNil := p.Op(ir.And, p.out.Bool(s.isSlice), p.with(ir.Eq, s.first.ptr, 0))
	p.when(isNil, func() { p.text("(nil)") })
	p.when(p.Op(ir.Not, isNil), func() { list("{", ", ", "}") })
}

func (p printer) fields(d directive, x operand) {
	at := p.spill(x.typ, x.value)
	before := either(d.GoSyntax, p.printedName(x.typ), "") + "{"
	for i, m := range p.members(x.typ) {
		if i > 0 {
			before = either(d.GoSyntax, ", ", " ")
		}
		p.text(before + either(d.GoSyntax || d.FieldNames, m.Name()+":", ""))
		p.operand(d.forField(m.Var), operand{m.Type(), p.load(p.member(at, m), m.Type())})
		before = ""
	}
	p.text(before + "}")
}

func (p printer) pointee(d directive, x operand) {
	t, exists := elemOf(x.typ), p.with(ir.Ne, x.value[0], 0)
	p.when(p.Op(ir.Not, exists), func() {
		switch {
		case d.Verb != 'v':
			p.fitIf(exists, printsAddress)
		case d.GoSyntax:
			p.text("(" + p.printedName(x.typ) + ")(nil)")
		default:
			p.padded(d, true, func() { p.text("<nil>") })
		}
	})
	p.when(exists, func() {
		p.text("&")
		p.operand(d.forElement(), operand{t, p.load(address{ptr: x.value[0]}, t)})
	})
}
