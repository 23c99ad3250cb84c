package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A partial result is a struct with a field for each accumulator. In generated
// code, p is the one being accumulated into, and q the one that follows it.

// declarePartial declares the struct, and start with the accumulators' values before the loop.
func (r rendering) declarePartial() (text string) {
	fields, values := r.fieldsOf(r.reduced())
	if r.scans() != nil {
		running := r.name("running")
		stateFields, stateValues := r.fieldsOf(withCompanions(r.scans()...))
		text = fmt.Sprintf("type %s struct {\n%s\n}\n", running, strings.Join(stateFields, "\n"))
		fields = append(fields, runningField+" "+running, ranField+" "+r.typeName(types.Typ[types.Bool]))
		values = append(values, fmt.Sprintf("%s: %s{%s}", runningField, running, list(stateValues)))
	}
	return text + fmt.Sprintf("type %s struct {\n%s\n}\n%s := %[1]s{%[4]s}\n", r.name("partial"), strings.Join(fields, "\n"), r.name("start"), list(values))
}

// fieldsOf is the fields for some accumulators, and their values before the loop.
func (r rendering) fieldsOf(accumulators []*accumulator) (fields, values []string) {
	for _, a := range accumulators {
		fields = append(fields, a.value+" "+r.typeName(a.typ))
		values = append(values, a.value+": "+r.outside(a.target))
		if a.flag != "" {
			fields = append(fields, a.flag+" "+r.typeName(types.Typ[types.Bool]))
			values = append(values, a.flag+": "+r.types.truth(r.body.Lbrace))
		}
	}
	return fields, values
}

// stores assign the accumulators their values in p. The runtime appends to filters itself.
func (r rendering) stores() (text string) {
	for _, a := range r.reduced() {
		text += fmt.Sprintf("%s = %s.%s\n", r.outside(a.target), r.name("p"), a.value)
	}
	for _, a := range withCompanions(r.scans()...) {
		text += fmt.Sprintf("%s = %s.%s.%s\n", r.outside(a.target), r.name("p"), runningField, a.value)
	}
	return text
}

// list is the elements of a composite literal, a line each if they are many.
func list(elements []string) string {
	if len(elements) <= 4 {
		return strings.Join(elements, ", ")
	}
	return "\n" + strings.Join(elements, ",\n") + ",\n"
}

// outside spells an accumulator without the pointers that the loop takes to it.
func (r rendering) outside(target ast.Expr) string {
	var edits []edit
	for id := range r.mentions(target) {
		if v := variable(r.info, id); v != nil && r.aliased(v) != nil {
			edits = append(edits, replace(id, "("+r.outside(r.aliased(v))+")"))
		}
	}
	return untagged(r.splice(target, edits...))
}

// aliasesIn is the definitions of the pointers that lead to an accumulator.
func (k *kernel) aliasesIn(target ast.Expr) (definitions []ast.Expr) {
	for id := range k.mentions(target) {
		if v := variable(k.info, id); v != nil && k.aliased(v) != nil {
			definitions = append(append(definitions, k.aliased(v)), k.aliasesIn(k.aliased(v))...)
		}
	}
	return definitions
}

// accumulationEdits make the loop's body accumulate into p.
func (r rendering) accumulationEdits() (edits []edit) {
	for _, a := range r.reduced() {
		for _, u := range a.updates {
			edits = append(edits, r.updateEdits(a, u, r.name("p")+".")...)
		}
	}
	return append(edits, r.keepAliases(func(*types.Var) bool { return true })...)
}

// updateEdits make u accumulate into a's fields of a struct, which is spelt with its dot.
func (r rendering) updateEdits(a *accumulator, u *update, p string) []edit {
	if u.form == custom {
		return r.customUpdate(a, u, p)
	}
	edits := r.updateUses(u, p+a.value)
	if u.form == extreme && a.flag != "" {
		last := u.branch.Body.List[len(u.branch.Body.List)-1].End()
		edits = append(edits, insert(last, "\n"+p+a.flag+" = "+r.types.truth(u.branch.Body.Lbrace)))
	}
	return edits
}

func (r rendering) updateUses(u *update, text string) (edits []edit) {
	for _, use := range u.uses {
		edits = append(edits, replace(use, text))
	}
	return edits
}

// keepAliases uses each pointer to an accumulator that the text declares, since it may have no other use left.
func (r rendering) keepAliases(isDeclared func(*types.Var) bool) (edits []edit) {
	var replaced []ast.Expr
	for _, a := range r.accumulators {
		for _, u := range a.updates {
			replaced = append(replaced, u.target)
		}
		replaced = append(replaced, a.readings...)
	}
	kept := map[*types.Var]bool{}
	for _, e := range replaced {
		for id := range r.mentions(e) {
			if v := variable(r.info, id); v != nil && r.aliased(v) != nil && isDeclared(v) && !kept[v] {
				kept[v] = true
				edits = append(edits, insert(r.firstStatementAround(v, e), "_ = "+v.Name()+"\n"))
			}
		}
	}
	return edits
}

// firstStatementAround is the start of the outermost listed statement around e that can see v.
func (r rendering) firstStatementAround(v *types.Var, e ast.Expr) (found token.Pos) {
	ast.PreorderStack(r.body, nil, func(n ast.Node, stack []ast.Node) bool {
		_, isCase := n.(*ast.CaseClause)
		if _, isStmt := n.(ast.Stmt); isStmt && !isCase && !found.IsValid() && n.Pos() > v.Pos() && within(e.Pos(), n) &&
			len(stack) > 0 && isListed(stack[len(stack)-1]) {
			found = n.Pos()
		}
		return within(e.Pos(), n)
	})
	if !found.IsValid() {
		r.refuse(v.Pos(), "%s points to an accumulator that this same header updates; update it in a statement of its own", v.Name())
	}
	return found
}

// customUpdate joins u's term to a's field in each of some structs. It takes
// the first term as it is, since a combiner need not have an identity.
func (r rendering) customUpdate(a *accumulator, u *update, structs ...string) []edit {
	term, value := r.name("term"), binding{source: u.term}
	if is[*types.Basic](a.typ) || r.isConstant(u.term) || !types.Identical(r.info.TypeOf(u.term), a.typ) {
		value.before, value.after = "("+r.types.typeName(a.typ, u.stmt.Pos())+")(", ")" // it may be untyped
	}
	var joins string
	for _, p := range structs {
		joins += fmt.Sprintf("if %s {\n%s = %s\n} else {\n%[2]s, %[1]s = %[4]s, %[5]s\n}\n",
			p+a.flag, p+a.value, r.applyCustom(u, p+a.value, term), term, r.types.truth(u.stmt.Pos()))
	}
	return around(u.stmt, "{\n"+term+" := ", []binding{value}, "\n"+joins+"}")
}
