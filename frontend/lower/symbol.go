package lower

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/marshal"
)

// symbolOf is the name by which the host knows a func value of fn, or "" if
// that has an environment, is not the host's, or has a name that cannot be foretold.
func (l *Lowerer) symbolOf(fn *ssa.Function) string {
	if len(fn.FreeVars) > 0 {
		return ""
	}
	return l.linkerName(fn)
}

func (l *Lowerer) linkerName(fn *ssa.Function) string {
	if fn.Parent() != nil {
		return l.literalName(fn)
	}
	if len(fn.TypeArgs()) > 0 || fn.TypeParams().Len() > 0 || isGenerated(fn) || isLibrary(packagePath(fn)) {
		return ""
	}
	name, isThunk := strings.CutSuffix(fn.Name(), "$thunk") // of T.M
	switch sig := fn.Signature; {
	case isThunk:
		return methodName(sig.Params().At(0).Type(), name)
	case sig.Recv() != nil:
		return methodName(sig.Recv().Type(), name)
	case name == "_", name == "init" && !l.initialisesInOrder(fn):
		return ""
	}
	if ordinal, err := strconv.Atoi(strings.TrimPrefix(name, "init#")); err == nil {
		if !l.cfg.Portable(fn.Pkg.Pkg) {
			return ""
		}
		name = fmt.Sprint("init.", ordinal-1)
	}
	return linkerPath(packageOf(fn)) + "." + name
}

func methodName(receiver types.Type, method string) string {
	format := "%s.%s.%s"
	if p, ok := types.Unalias(receiver).(*types.Pointer); ok {
		format, receiver = "%s.(*%s).%s", p.Elem()
	}
	named, ok := types.Unalias(receiver).(*types.Named)
	if !ok || named.TypeArgs() != nil || named.Obj().Pkg() == nil || isLocal(named) {
		return ""
	}
	return fmt.Sprintf(format, linkerPath(named.Obj().Pkg()), named.Obj().Name(), method)
}

// literalName follows gc, which numbers the literals of a function as it meets them, after dropping dead code.
func (l *Lowerer) literalName(fn *ssa.Function) string {
	parent := deferrer(fn.Parent())
	outer := l.linkerName(parent)
	order, sure := literalsOf(parent)
	if outer == "" || !sure || isLoopBody(fn) {
		return ""
	}
	if parent.Syntax() != nil { // package variables go by the order of initialisation
		slices.SortFunc(order, func(a, b *ssa.Function) int { return cmp.Compare(a.Pos(), b.Pos()) })
	}
	return fmt.Sprintf("%s.%s%d", outer, either(parent.Parent() == nil, "func", ""), slices.Index(order, fn)+1)
}

// literalsOf lists those of fn and of the bodies of its loops, if gc is sure to compile them all, in the order of the source.
func literalsOf(fn *ssa.Function) (literals []*ssa.Function, sure bool) {
	for op := range instructions[*ssa.BinOp](fn) {
		if isConstant(op.X) && isConstant(op.Y) {
			return nil, false // a switch on a constant
		}
	}
	live, dropped := reachable(fn), unevaluatedOperands(fn)
	for _, inner := range fn.AnonFuncs {
		if slices.ContainsFunc(dropped, func(x ast.Expr) bool { return covers(x, inner.Pos()) }) {
			return nil, false
		}
		if !slices.ContainsFunc(users(inner), func(user ssa.Instruction) bool { return slices.Contains(live, user.Block()) }) {
			return nil, false
		}
		loop, ok := inner.Syntax().(*ast.RangeStmt)
		if !ok {
			literals = append(literals, inner)
			continue
		}
		inBody, sure := literalsOf(inner)
		inOperand := func(other *ssa.Function) bool { return covers(loop.X, other.Pos()) }
		if !sure || len(inBody) > 0 && slices.ContainsFunc(fn.AnonFuncs, inOperand) { // gc may take the body first
			return nil, false
		}
		literals = append(literals, inBody...)
	}
	return literals, true
}

// initialisesInOrder reports whether a package's variables are initialised in the same order
// in every build. One that mentions a stub, which takes a context, waits for the generated file's.
func (l *Lowerer) initialisesInOrder(init *ssa.Function) bool {
	mentioned := []*ssa.Function{init}
	for i := 0; i < len(mentioned); i++ {
		if params := mentioned[i].Signature.Params(); params.Len() > 0 && homeOf(params.At(0).Type()) == "context" {
			return false
		}
		for instr := range instructions[ssa.Instruction](mentioned[i]) {
			for _, operand := range instr.Operands(nil) {
				fn, ok := (*operand).(*ssa.Function)
				if ok && packageOf(fn) == init.Pkg.Pkg && !strings.HasPrefix(fn.Name(), "init#") && !slices.Contains(mentioned, fn) {
					mentioned = append(mentioned, fn)
				}
			}
		}
	}
	return l.cfg.Portable(init.Pkg.Pkg)
}

// placeOf is where the host can recognise fn, if that is a literal without variables, by its lines.
func (l *Lowerer) placeOf(fn *ssa.Function) marshal.Literal {
	outer := outermost(fn)
	if fn == outer || len(fn.FreeVars) > 0 || len(outer.TypeArgs()) > 0 || isGenerated(outer) || isLibrary(packagePath(fn)) {
		return marshal.Literal{}
	}
	place := func(fn *ssa.Function) marshal.Literal {
		from, to := l.prog.Fset.Position(fn.Syntax().Pos()), l.prog.Fset.Position(fn.Syntax().End())
		return marshal.Literal{Package: linkerPath(packageOf(fn)), Outer: outer.Name(), File: filepath.Base(from.Filename), From: from.Line, To: to.Line}
	}
	own := place(fn)
	var hasRival func(*ssa.Function) bool
	hasRival = func(other *ssa.Function) bool {
		p := place(other)
		meets := other != fn && p.File == own.File && p.From <= own.To && own.From <= p.To
		return meets && types.IdenticalIgnoreTags(other.Signature, fn.Signature) || slices.ContainsFunc(other.AnonFuncs, hasRival)
	}
	return either(slices.ContainsFunc(outer.AnonFuncs, hasRival), marshal.Literal{}, own)
}

// linkerPath is what the names of a package's symbols start with.
func linkerPath(pkg *types.Package) string { return either(pkg.Name() == "main", "main", pkg.Path()) }

// isGenerated reports whether fn is a probe, or another function that only the compiler sees.
func isGenerated(fn *ssa.Function) bool { return strings.HasPrefix(fn.Name(), "gokernel") }

func isLocal(t *types.Named) bool {
	obj := t.Origin().Obj()
	return obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

// isInternal reports whether only some packages may import the one at path.
func isInternal(path string) bool {
	return slices.Contains(strings.Split(path, "/"), "internal") || strings.HasPrefix(path, "vendor/")
}

// holdsInstance reports whether p is a package variable that only ever holds an
// instance of a generic function. The host has one name for all instances, so no call of it can run.
func holdsInstance(p ssa.Value) bool {
	g, ok := p.(*ssa.Global)
	if !ok {
		return false
	}
	g.Pkg.Build()
	writes := slices.DeleteFunc(mentions(g), func(use ssa.Instruction) bool { return loadOf(use) != nil })
	if len(writes) != 1 {
		return false
	}
	store, ok := writes[0].(*ssa.Store)
	if !ok {
		return false
	}
	fn, _ := constantFunc(store.Val)
	return fn != nil && len(fn.TypeArgs()) > 0
}
