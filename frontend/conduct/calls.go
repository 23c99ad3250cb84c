package conduct

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/runtime/plan"
)

// mention takes account of a function or method that is called or used as a value. The stack ends with what holds its name.
func (s *survey) mention(f *types.Func, pos token.Pos, stack []ast.Node) {
	receiver := f.Signature().Recv()
	switch f = f.Origin(); {
	case receiver != nil && types.IsInterface(receiver.Type()):
		if f.Pkg() == nil || f.Pkg().Path() != "context" {
			s.invoke(f.Name())
		}
	case s.plain[f] != nil: // it is checked by itself, and may round or order things as it likes
		s.CallsStubs, s.Unordered = true, true
		s.follow(s.plain[f])
	case s.bodies[f].FuncDecl != nil:
		s.follow(f)
	default:
		s.library(f, pos, stack)
	}
}

func (s *survey) follow(f *types.Func) {
	if s.followed[f] {
		return
	}
	s.followed[f] = true
	s.note(&s.Packages, runtimePath(f.Pkg()))
	b := s.bodies[f]
	ast.PreorderStack(b.Body, []ast.Node{b.FuncDecl}, func(n ast.Node, stack []ast.Node) bool {
		return reader{s, b.info}.read(n, stack)
	})
}

// describers are the methods that packages fmt and errors look for. Those that cannot be seen are taken to be harmless.
var describers = []string{"As", "Error", "Format", "GoString", "Is", "String", "Unwrap"}

// invoke follows all methods of one name.
func (s *survey) invoke(name string) {
	if s.invoked[name] {
		return
	}
	s.invoked[name] = true
	s.Invokes = s.Invokes || !slices.Contains(describers, name)
	for _, t := range s.named {
		for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
			if method := selection.Obj().(*types.Func); method.Name() == name {
				s.note(&s.Types, fullName(t.Obj()))
				s.noteEmbedded(t, selection.Index())
				s.mention(method, t.Obj().Pos(), nil)
			}
		}
	}
}

// noteEmbedded notes the fields that a selection passes through without naming them.
func (s *survey) noteEmbedded(t types.Type, index []int) {
	for _, i := range index[:len(index)-1] {
		field := pointee(t).Underlying().(*types.Struct).Field(i)
		s.note(&s.Fields, field.Name())
		t = field.Type()
	}
}

// expectFuncs prepares for the caller to put funcs in a value of type t. It follows
// the declared functions that would fit, but for those that could not run twice.
func (s *survey) expectFuncs(t types.Type) {
	key := types.TypeString(t, nil)
	if s.expected[key] {
		return
	}
	s.expected[key] = true
	switch t := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		s.expectFuncs(t.Elem())
	case *types.Signature:
		s.Approximates = s.Approximates || outline.HoldsFloats(t.Results()) // it may be math.Exp
		for _, f := range s.funcs {
			if s.bodies[f].FuncDecl != nil && s.plain[f] == nil && types.Identical(f.Type(), t) && s.isHarmless(f) {
				s.note(&s.Funcs, fullName(f))
				s.follow(f)
			}
		}
	}
}

func (s *survey) isHarmless(f *types.Func) bool {
	trial := newSurvey(s.program, plan.Conduct{})
	trial.expected = maps.Clone(s.expected)
	trial.follow(f)
	return trial.Obstacle == "" && trial.Unspecified == "" && !trial.Locks && !trial.CallsStubs
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
