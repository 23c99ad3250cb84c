package lower

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// replica is a Var with the value of g, which generated code cannot name, or nil if that value is not known.
func (l *Lowerer) replica(g *ssa.Global) *ir.Var {
	in, t := initialiserOf(g), elemOf(g.Type())
	if in == nil {
		return nil
	}
	v := &ir.Var{Name: g.Name(), Layout: l.Layout(t)}
	var ok bool
	if hasPointers(t) {
		var s speller
		v.Kind, v.Data = ir.Copied, s.typed(t, in)
		ok = !s.failed
	} else {
		data := make([]byte, sizeOf(t))
		ok = l.encode(data, t, in)
		v.Kind, v.Data = ir.Constant, string(data)
	}
	return either(ok, v, nil)
}

// encode writes a value without pointers at the start of data, which is zero, and reports whether it is constant.
func (l *layouts) encode(data []byte, t types.Type, in *initialiser) bool {
	for k, part := range in.parts {
		var (
			typ    types.Type
			offset int64
		)
		if array, ok := t.Underlying().(*types.Array); ok {
			typ, offset = array.Elem(), k*sizeOf(array.Elem())
		} else {
			m := l.members(t)[k]
			typ, offset = m.Type(), m.offset
		}
		if !l.encode(data[offset:], typ, part) {
			return false
		}
	}
	c, ok := in.whole.(*ssa.Const)
	if ok && c.Value != nil {
		for _, bits := range bitsOf(c) {
			for range scalarType(t).Size() {
				data[0], data, bits = byte(bits), data[1:], bits>>8
			}
		}
	}
	return ok || in.whole == nil
}

// A speller writes Go for a value with the layout of another, naming no package but errors.
type speller struct {
	failed    bool
	enclosing []types.Type // no unnamed type can contain itself
}

func (s *speller) fail() string {
	s.failed = true
	return ""
}

func (s *speller) typeOf(t types.Type) string {
	if slices.Contains(s.enclosing, t) {
		return s.fail()
	}
	s.enclosing = append(s.enclosing, t)
	defer func() { s.enclosing = s.enclosing[:len(s.enclosing)-1] }()

	switch u := t.Underlying().(type) {
	case *types.Basic:
		if !isUnsafePointer(u) {
			return u.Name()
		}
	case *types.Array:
		return fmt.Sprintf("[%d]%s", u.Len(), s.typeOf(u.Elem()))
	case *types.Slice:
		return "[]" + s.typeOf(u.Elem())
	case *types.Pointer:
		return "*" + s.typeOf(u.Elem())
	case *types.Struct:
		var fields []string
		for i := range u.NumFields() {
			fields = append(fields, fmt.Sprintf("f%d %s", i, s.typeOf(u.Field(i).Type())))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Interface:
		if types.Identical(t, errorType) {
			return "error"
		}
	}
	return s.fail()
}

// typed is an expression that has its type by itself.
func (s *speller) typed(t types.Type, in *initialiser) string {
	name, text := s.typeOf(t), s.element(t, in)
	if strings.HasPrefix(text, "{") {
		return name + text
	}
	return either(strings.HasPrefix(name, "*"), "("+name+")", name) + "(" + text + ")"
}

// element is an expression as it may stand in an array literal, which supplies the type.
func (s *speller) element(t types.Type, in *initialiser) string {
	if in == nil {
		in = &initialiser{}
	}
	switch v := in.whole.(type) {
	case nil:
	case *ssa.Const:
		if v.Value != nil {
			return spellConstant(v)
		}
	case *ssa.Slice:
		if array := contents(v.X); array != nil && v.Low == nil && v.High == nil {
			return s.element(elemOf(v.X.Type()), array)
		}
		return s.fail()
	case *ssa.Call:
		if calleeName(v) == "errors.New" && isConstant(v.Call.Args[0]) {
			return "errors.New(" + spellConstant(v.Call.Args[0].(*ssa.Const)) + ")"
		}
		return s.fail()
	default:
		if pointee := contents(v); pointee != nil {
			return "new(" + s.typed(elemOf(t), pointee) + ")"
		}
		return s.fail()
	}

	var parts []string
	switch u := t.Underlying().(type) {
	case *types.Array:
		for k := range u.Len() {
			parts = append(parts, s.element(u.Elem(), in.parts[k]))
		}
	case *types.Struct:
		for i := range u.NumFields() {
			text := s.element(u.Field(i).Type(), in.parts[int64(i)])
			if strings.HasPrefix(text, "{") {
				text = s.typeOf(u.Field(i).Type()) + text
			}
			parts = append(parts, text)
		}
	case *types.Basic:
		return either(is(t, types.IsString), `""`, either(is(t, types.IsBoolean), "false", "0"))
	default:
		return "nil"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func spellConstant(c *ssa.Const) string {
	float := func(x constant.Value) string {
		if scalarType(c.Type()) == ir.F32 {
			rounded, _ := constant.Float32Val(x)
			return strconv.FormatFloat(float64(rounded), 'g', -1, 32)
		}
		rounded, _ := constant.Float64Val(x)
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	switch t := c.Type(); {
	case is(t, types.IsString):
		return strconv.Quote(stringOf(c))
	case is(t, types.IsFloat):
		return float(c.Value)
	case is(t, types.IsComplex):
		return "complex(" + float(constant.Real(c.Value)) + ", " + float(constant.Imag(c.Value)) + ")"
	}
	return c.Value.ExactString()
}
