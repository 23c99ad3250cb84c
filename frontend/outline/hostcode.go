package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// hostCode is a function outside its kernel loops. Data stays on a device after
// a loop, so the stub claims memory before each statement that may touch it.
type hostCode struct {
	*stubber
	helpers   map[*types.Func]*ast.FuncDecl // the package's other functions
	punned    bool                          // the package may give memory two types
	pointedAt map[*types.Var]bool           // the variables whose address is taken
	captured  map[types.Object]bool         // those that a kernel loop or func literal names, from outside it

	returnsPrivate bool // some of its results may refer to private memory

	bound   map[*types.Var]*ast.FuncLit // the variables that only ever hold one literal
	sharing map[ast.Node]bool           // the literals with kernel loops that share their caller's data on the device
	private map[*types.Var]bool         // all the variables that can reach memory which does not escape while the function runs
	made    map[ast.Node]fate           // of the memory that each target of an assignment is given

	claims
}

// hostCode works out the claims of the stub.
func (s *stubber) hostCode() *hostCode {
	h := &hostCode{stubber: s, helpers: map[*types.Func]*ast.FuncDecl{}, pointedAt: map[*types.Var]bool{}, captured: map[types.Object]bool{}}
	h.punned = slices.Contains(s.pkg.Types.Imports(), types.Unsafe)
	for _, file := range s.pkg.Files {
		if !within(s.decl.Pos(), file) && IsConditional(s.fset, file) {
			continue // other builds may have other code
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl != s.decl && !isStub(decl) {
				h.helpers[s.info.Defs[decl.Name].(*types.Func)] = decl
			}
		}
	}
	for n := range ast.Preorder(s.decl.Body) {
		if operand := s.addressed(n); operand != nil {
			h.pointedAt[s.possibleHolder(operand)] = true
		}
		if isFuncLit(n) || h.kernelAt(n) != nil {
			for _, obj := range s.mentions(n) {
				h.captured[obj] = h.captured[obj] || !within(obj.Pos(), n)
			}
		}
	}
	h.findBoundLiterals()
	h.findSharingLiterals()
	h.findAllocations()
	imports := slices.Clone(s.imports)
	if h.placeClaims(); h.stuck {
		s.imports, h.exits = imports, nil
		h.edits = slices.Insert(h.entries, 0, opening(s.decl.Body, h.name("call")+".ClaimAlways()"))
	} else {
		h.edits = slices.Concat(h.entries, h.edits)
	}
	return h
}

// isShared reports whether a device may hold v between loops. Without a pointer, a
// kernel reaches only what it captures, and of that the runtime takes back the small variables.
func (h *hostCode) isShared(v *types.Var) bool {
	isLarge := func(t types.Type) bool { return !isSmall(t) }
	return isGlobal(v) || h.pointedAt[v] || h.captured[v] && slices.ContainsFunc(underlyingTypes(v.Type()), isLarge)
}

func (h *hostCode) holdsKernel(n ast.Node) bool {
	return slices.ContainsFunc(h.kernels, func(k *kernel) bool { return within(k.outermost().loop.Pos(), n) })
}

// launchesOnce reports whether a call of the function runs one kernel loop at most.
func (f *function) launchesOnce() bool {
	for n := range ast.Preorder(f.decl.Body) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			return false
		}
	}
	return len(f.kernels) == 1 && !slices.ContainsFunc(f.kernels[0].enclosing, func(n ast.Node) bool { return IsLoop(n) || isFuncLit(n) })
}

// MayRepeat reports whether the code inside n may run many times when n runs once.
func MayRepeat(n ast.Node) bool {
	_, isLiteral := n.(*ast.FuncLit)
	return isLiteral || IsLoop(n)
}

// IsLoop reports whether n is a for statement of any form.
func IsLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}
