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
func (r rendering) declarePartial() string {
	var fields, values []string
	for _, a := range r.accumulators {
		fields = append(fields, a.value+" "+r.typeName(a.typ))
		values = append(values, a.value+": "+r.outside(a.target))
		if a.flag != "" {
			fields = append(fields, a.flag+" "+r.typeName(types.Typ[types.Bool]))
			values = append(values, a.flag+": "+r.types.truth(r.body.Lbrace))
		}
	}
	return fmt.Sprintf("type %s struct {\n%s\n}\n%s := %[1]s{%[4]s}\n", r.name("partial"), strings.Join(fields, "\n"), r.name("start"), list(values))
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
func (r rendering) accumulationEdits() []edit {
	var edits []edit
	p := r.name("p") + "."
	for _, a := range r.accumulators {
		for _, u := range a.updates {
			if u.form == custom {
				edits = append(edits, edit{u.stmt.Pos(), u.stmt.End(), anchor(u.stmt.Pos(), r.customUpdate(a, u))})
				continue
			}
			for _, use := range u.uses {
				edits = append(edits, replace(use, p+a.value))
			}
			if u.form == extreme && a.flag != "" {
				last := u.branch.Body.List[len(u.branch.Body.List)-1].End()
				edits = append(edits, insert(last, "\n"+p+a.flag+" = "+r.types.truth(u.branch.Body.Lbrace)))
			}
		}
	}
	return append(edits, r.keepAliases()...)
}

// keepAliases uses each pointer to an accumulator, which may have no other use left.
func (r rendering) keepAliases() (edits []edit) {
	kept := map[*types.Var]bool{}
	for _, a := range r.accumulators {
		for _, u := range a.updates {
			for id := range r.mentions(u.target) {
				if v := variable(r.info, id); v != nil && r.aliased(v) != nil && !kept[v] {
					kept[v] = true
					edits = append(edits, insert(r.firstStatementIn(v, u), "_ = "+v.Name()+"\n"))
				}
			}
		}
	}
	return edits
}

// firstStatementIn is the start of the outermost listed statement around u that can see v.
func (r rendering) firstStatementIn(v *types.Var, u *update) token.Pos {
	around := append(u.stack[:len(u.stack):len(u.stack)], u.stmt)
	for i, n := range around[1:] {
		if _, isCase := n.(*ast.CaseClause); !isCase && isListed(around[i]) && n.Pos() > v.Pos() {
			return n.Pos()
		}
	}
	r.refuse(v.Pos(), "%s points to an accumulator that this same header updates; update it in a statement of its own", v.Name())
	return token.NoPos
}

// customUpdate takes the first term as it is, since a combiner need not have an identity.
func (r rendering) customUpdate(a *accumulator, u *update) string {
	p, term := r.name("p")+".", r.name("term")
	value := r.splice(u.term)
	if r.isConstant(u.term) || !types.Identical(r.info.TypeOf(u.term), a.typ) || is[*types.Basic](a.typ) {
		value = fmt.Sprintf("(%s)(%s)", r.types.typeName(a.typ, u.stmt.Pos()), value) // it may be untyped
	}
	return fmt.Sprintf("{\n%s := %s\nif %s {\n%s = %s\n} else {\n%[4]s, %[3]s = %[1]s, %[6]s\n}\n}",
		term, value, p+a.flag, p+a.value, r.applyCustom(u, p+a.value, term), r.types.truth(u.stmt.Pos()))
}

func (r rendering) applyCustom(u *update, total, term string) string {
	if u.call == nil {
		return total + " * " + term
	}
	return r.splice(u.call, replace(u.uses[1], total), replace(u.term, term))
}

// seed turns a zeroed p into the result of no iterations that follow the partial result from.
func (r rendering) seed(from string) string {
	var b strings.Builder
	for _, a := range r.accumulators {
		field := r.name("p") + "." + a.value
		switch {
		case a.form == custom || a.form == companion || a.token == token.XOR:
		case a.token == token.ADD:
			if !a.isExact() { // only -0 leaves every float as it is
				fmt.Fprintf(&b, "%s = -%[1]s\n", field)
			}
		case a.token == token.MUL:
			fmt.Fprintf(&b, "%s = 1\n", field)
		default: // the value so far can be repeated without effect
			fmt.Fprintf(&b, "%s = %s.%s\n", field, from, a.value)
		}
	}
	return b.String()
}

// apply joins two values of an accumulator whose operator is infix or a selection.
func (r rendering) apply(a *accumulator, left, right string) string {
	if a.form == selection {
		return fmt.Sprintf("%s(%s, %s)", untagged(r.splice(a.function)), left, right)
	}
	return fmt.Sprintf("%s %s %s", left, a.token, right)
}

// combine makes p the result of its own iterations followed by those of q.
func (r rendering) combine() string {
	var b strings.Builder
	p, q := r.name("p")+".", r.name("q")+"."
	for _, a := range r.accumulators {
		left, right := p+a.value, q+a.value
		switch a.form {
		case infix, selection:
			fmt.Fprintf(&b, "%s = %s\n", left, r.apply(a, left, right))
		case custom:
			fmt.Fprintf(&b, "if %s && %s {\n%s = %s\n} else if %[2]s {\n%[3]s, %[1]s = %[5]s, %[2]s\n}\n",
				p+a.flag, q+a.flag, left, r.applyCustom(a.update, left, right), right)
		case extreme:
			better, taken := fmt.Sprintf("%s%s %s %s%[2]s", right, a.field, a.token, left), []string{a.value}
			for _, c := range a.companions {
				taken = append(taken, c.value)
			}
			if a.flag != "" {
				better, taken = q+a.flag+" && "+better, append(taken, a.flag)
			}
			fmt.Fprintf(&b, "if %s {\n%s = %s\n}\n", better, p+strings.Join(taken, ", "+p), q+strings.Join(taken, ", "+q))
		}
	}
	return b.String()
}
