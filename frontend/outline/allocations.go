package outline

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// isZeroed reports whether x makes memory that is worth telling the runtime of.
func (h *hostCode) isZeroed(x ast.Expr) bool {
	call, ok := x.(*ast.CallExpr)
	if !ok {
		return false
	}
	switch t := h.info.TypeOf(x); builtin(h.info, call) {
	case "make":
		return is[*types.Slice](t) && isPointerFree(elementOf(t)) && types.ExprString(call.Args[1]) != "0"
	case "new":
		return h.info.Types[call.Args[0]].IsType() && !is[*types.Basic](pointee(t)) && isPointerFree(pointee(t))
	}
	return false
}

func isPointerFree(t types.Type) bool { return kindsOf(t)&^numberKinds == 0 }

// assignedPairs calls yield with the targets of a simple statement and their values, which are nil if zero.
func assignedPairs(s ast.Node, yield func(target, value ast.Expr)) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		if len(s.Lhs) == len(s.Rhs) {
			for i, target := range s.Lhs {
				yield(target, s.Rhs[i])
			}
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			assignedPairs(spec, yield)
		}
	case *ast.ValueSpec:
		for i, name := range s.Names {
			if s.Values == nil {
				yield(name, nil)
			} else if len(s.Values) == len(s.Names) {
				yield(name, s.Values[i])
			}
		}
	}
}

// isZeroedVariable reports whether target declares an array that a kernel may use, free of pointers, with the zero value.
func (h *hostCode) isZeroedVariable(target, value ast.Expr) bool {
	name, _ := target.(*ast.Ident)
	empty, isComposite := value.(*ast.CompositeLit)
	v, declared := h.info.Defs[name].(*types.Var)
	return declared && !isBlank(name) && (value == nil || isComposite && empty.Elts == nil) && is[*types.Array](v.Type()) && h.isShared(v) && isPointerFree(v.Type())
}

// freshPairs is assignedPairs for the values that nothing can write to before s ends. In a
// group of declarations, the later ones can, once they name the variable.
func (h *hostCode) freshPairs(s ast.Stmt, yield func(target, value ast.Expr)) {
	var group []ast.Spec
	if s, ok := s.(*ast.DeclStmt); ok {
		group = s.Decl.(*ast.GenDecl).Specs
	}
	assignedPairs(s, func(target, value ast.Expr) {
		named := false
		for _, spec := range group {
			if named = named || h.isMentioned(variable(h.info, target), spec); named && h.mayWrite(spec) {
				return
			}
		}
		yield(target, value)
	})
}

// mayWrite reports whether a declaration may do more than load, calculate and make memory.
func (h *hostCode) mayWrite(spec ast.Spec) bool {
	e := h.newEffects(spec, nil)
	e.walk(spec)
	return e.opaque || e.launches != nil || slices.ContainsFunc(e.accesses, func(a access) bool { return a.use != reading })
}

// findAllocations decides the fate of those that are made outside kernel loops and func literals.
func (h *hostCode) findAllocations() {
	h.private, h.made = map[*types.Var]bool{}, map[ast.Node]fate{}
	ast.Inspect(h.decl.Body, func(n ast.Node) bool {
		s, isStatement := n.(ast.Stmt)
		if !isStatement {
			return false
		}
		h.freshPairs(s, func(target, value ast.Expr) {
			v := variable(h.info, target)
			if v == nil || !h.isZeroed(value) && !h.isZeroedVariable(target, value) {
				return
			}
			a := h.fateOf(v, !h.isZeroed(value), s)
			a.escapes = a.escapes || a.returned && h.launchesOnce() // then nothing is gained
			h.made[target], h.returnsPrivate = a, h.returnsPrivate || a.returned && !a.escapes
			for _, holder := range a.holders {
				h.private[holder] = h.private[holder] || !a.escapes
			}
		})
		return h.kernelAt(s) == nil
	})
}

// announce has a simple statement tell the runtime of the memory that it makes.
func (c claimer) announce(s ast.Stmt) {
	var after []string
	c.freshPairs(s, func(target, value ast.Expr) {
		a, known := c.made[target]
		function := "Zeroed"
		if known && !a.escapes {
			function = "Private"
		}
		head := fmt.Sprintf("%s.%s(%s, ", c.runtime(), function, c.name("call"))
		if c.isZeroedVariable(target, value) {
			after = append(after, head+"&"+types.ExprString(target)+")")
		} else if call, _ := value.(*ast.CallExpr); function == "Private" && c.isPlainMake(call) {
			c.edits = append(c.edits,
				edit{call.Pos(), call.Args[0].Pos(), at(call.Pos(), c.runtime()+".MakePrivate[")},
				edit{call.Args[0].End(), call.Args[1].Pos(), "](" + c.name("call") + ", "})
		} else {
			c.wrapZeroed(value, head)
		}
		if known && !a.escapes && c.isRepeated(s) {
			after = append(after, c.recycle(s, a)...)
		}
	})
	if after != nil {
		c.edits = append(c.edits, following(s, strings.Join(after, "\n")))
	}
}

// isPlainMake reports whether an allocation is make(S, n) with an int n.
func (h *hostCode) isPlainMake(call *ast.CallExpr) bool {
	return len(call.Args) == 2 && isInt(h.info.TypeOf(call.Args[1]))
}

// wrapZeroed finds the allocations that x is, or has as fields.
func (c claimer) wrapZeroed(x ast.Expr, head string) {
	switch x := x.(type) {
	case *ast.UnaryExpr:
		c.wrapZeroed(x.X, head)
	case *ast.KeyValueExpr:
		c.wrapZeroed(x.Value, head)
	case *ast.CompositeLit:
		for _, element := range x.Elts {
			c.wrapZeroed(element, head)
		}
	case *ast.CallExpr:
		if c.isZeroed(x) {
			c.edits = append(c.edits, insert(x.Pos(), head), insert(x.End(), ")"))
		}
	}
}

// isRepeated reports whether s is in a loop.
func (h *hostCode) isRepeated(s ast.Stmt) bool {
	for n := range ast.Preorder(h.decl.Body) {
		if IsLoop(n) && within(s.Pos(), n) {
			return true
		}
	}
	return false
}

// recycle names, after s, all the variables that may still refer to what s made in earlier steps. The runtime drops the rest.
func (c claimer) recycle(s ast.Stmt, a fate) (calls []string) {
	var live []string
	for _, v := range a.holders {
		if !isInScope(v, s) {
			continue
		}
		if c.lookup(v.Name(), s.End()-1) != v && !within(v.Pos(), s) || c.isRedeclaredBy(v, s) {
			return nil
		}
		if isReference(v.Type()) {
			live = append(live, v.Name())
		} else {
			live = append(live, "&"+v.Name())
		}
	}
	c.sites++
	return []string{fmt.Sprintf("%s.Recycle(%d, %s)", c.name("call"), c.sites, strings.Join(live, ", "))}
}

// isInScope reports whether v exists once s has run, whether or not another variable hides it.
func isInScope(v *types.Var, s ast.Stmt) bool {
	return v.Parent() != nil && v.Parent().Contains(s.Pos()) && v.Pos() < s.End()
}

// isRedeclaredBy reports whether s declares another variable of v's name.
func (h *hostCode) isRedeclaredBy(v *types.Var, s ast.Stmt) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(s)), func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == v.Name() && h.info.Defs[id] != nil && h.info.Defs[id] != v
	})
}

// publish is the statement that claims the function's results, given their names, if they may refer to private memory.
func (h *hostCode) publish(results []string) string {
	var references []string
	for i, name := range results {
		if h.returnsPrivate && isReference(h.signature().Results().At(i).Type()) {
			references = append(references, name)
		}
	}
	if references == nil {
		return ""
	}
	return fmt.Sprintf("%s.Returns(%s)\n", h.name("call"), strings.Join(references, ", "))
}
