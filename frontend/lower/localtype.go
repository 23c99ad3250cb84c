package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
)

// Go names a type that a generic function declares with the function's type
// arguments. go/ssa copies the type for each instance, and does not record which.

// printedName is what %T and the texts of run-time errors call t.
func (l *Lowerer) printedName(t types.Type) string { return typename.Printed(t, l.enclosingArguments) }

// enclosingArguments finds the one instance that both has t's declaration in its source and uses t.
func (l *Lowerer) enclosingArguments(t *types.Named) []types.Type {
	if !isLocal(t) {
		return nil
	}
	for fn := range l.funcs {
		outer := outermost(fn)
		if len(outer.TypeArgs()) > 0 && outer.Syntax() != nil && covers(outer.Syntax(), t.Obj().Pos()) && localTypesIn(fn)[t.Origin()] {
			return outer.TypeArgs()
		}
	}
	return nil
}

// localTypesIn is the set of the local types that fn uses, and of those that they are made of.
func localTypesIn(fn *ssa.Function) map[*types.Named]bool {
	found := map[*types.Named]bool{}
	var visit func(...types.Type)
	visit = func(list ...types.Type) {
		for _, t := range list {
			switch t := types.Unalias(t).(type) {
			case *types.Named:
				visit(slices.Collect(t.TypeArgs().Types())...)
				if origin := t.Origin(); !found[origin] && isLocal(t) {
					found[origin] = true
					visit(t.Underlying())
				}
			case *types.Map:
				visit(t.Key(), t.Elem())
			case interface{ Elem() types.Type }:
				visit(t.Elem())
			case *types.Struct:
				for field := range t.Fields() {
					visit(field.Type())
				}
			case *types.Signature:
				visit(t.Params(), t.Results())
			case *types.Tuple:
				visit(typesOf(t)...)
			}
		}
	}
	for instr := range instructions[ssa.Instruction](fn) {
		if v, ok := instr.(ssa.Value); ok {
			visit(v.Type())
		}
		for _, operand := range instr.Operands(nil) {
			switch v := (*operand).(type) {
			case *ssa.Const:
				visit(v.Type())
			case *ssa.Function:
				visit(v.TypeArgs()...)
			}
		}
	}
	return found
}
