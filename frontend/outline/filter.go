package outline

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// appendPrefix starts the name of the generic function that a probe calls with
// the number of a filter, and a slice or string of the elements to append to it.
// They are appended when its result is stored, which a panic elsewhere in the statement may prevent.
const appendPrefix = "gokernelAppend_"

func (f *function) appendFunc() string {
	return appendPrefix + symbol(qualified(f.decl, f.decl.Name.Name))
}

func (f *function) declareAppendFunc() string {
	if !slices.ContainsFunc(f.kernels, func(k *kernel) bool { return k.filters() != nil }) {
		return ""
	}
	return fmt.Sprintf("func %s[N, S interface{}](N, S) (_ struct{}) { return }\n", f.appendFunc())
}

func (a *accumulator) element() types.Type { return core(a.typ).(*types.Slice).Elem() }

// appended is the call of append in a filter's update.
func (u *update) appended() *ast.CallExpr { return ast.Unparen(u.value()).(*ast.CallExpr) }

// probeFilters defines the literal whose parameters have the types of the filters' elements.
func (r rendering) probeFilters(define func(name, params, body string)) {
	var params []string
	for _, a := range r.filters() {
		params = append(params, "*"+r.typeName(a.element()))
	}
	if params != nil {
		define(r.literalNames().part("Filters"), strings.Join(params, ", "), "")
	}
}

// probeAppends turn out = append(out, a, b) into *&struct{}{} = gokernelAppend_F(0, []E{a, b}).
func (r rendering) probeAppends() (edits []edit) {
	for i, a := range r.filters() {
		for n, u := range a.updates {
			call, slice := u.appended(), "[]"+r.types.typeName(a.element(), u.stmt.Pos())
			opening, closing := slice+"{", "})"
			switch {
			case !call.Ellipsis.IsValid():
			case r.info.Types[call.Args[1]].IsNil():
				opening, closing = slice+"(", "))"
			case len(u.stmt.(*ast.AssignStmt).Lhs) > 1: // the rest of the statement may change the elements
				opening, closing = "append("+slice+"{}, ", "...))"
			default:
				opening, closing = "", ")"
			}
			var elements []binding
			for _, e := range call.Args[1:] {
				elements = append(elements, binding{source: e})
			}
			target := "*&struct{}{}"
			if n+1 < len(a.updates) && a.updates[n+1].stmt == u.stmt {
				target = "_" // the statement assigns the slice again
			}
			edits = append(edits, replace(u.target, target))
			edits = append(edits, around(call, fmt.Sprintf("%s(%d, %s", r.appendFunc(), i, opening), elements, closing)...)
		}
	}
	return edits
}

// appendsSingly reports whether every update of the filter a adds one element.
func (a *accumulator) appendsSingly() bool {
	return !slices.ContainsFunc(a.updates, func(u *update) bool { return len(u.appended().Args) != 2 || u.appended().Ellipsis.IsValid() })
}

func (l launcher) collector(i int) string { return l.name(numbered("filter", i)) }
func (l launcher) batch(i int) string     { return l.name(numbered("batch", i)) }

func (l launcher) declareFilters() (text string) {
	for i, a := range l.filters() {
		text += fmt.Sprintf("%s := %s.Collect(%s, &%s, %s)\n", l.collector(i), l.stub.runtime(), l.name("loop"), l.outside(a.target), l.boolean(a.appendsSingly()))
	}
	return text
}

func (l launcher) takeBatches() (text string) {
	for i := range l.filters() {
		text += fmt.Sprintf("%s := %s.Batch(%s.Worker)\n", l.batch(i), l.collector(i), l.name("block"))
	}
	return text
}

// batchAppends make the CPU path append to its block's batches.
func (l launcher) batchAppends() (edits []edit) {
	for i, a := range l.filters() {
		for _, u := range a.updates {
			edits = append(edits, l.updateUses(u, l.batch(i)+".Items")...)
			if !a.appendsSingly() {
				edits = append(edits, around(u.value(), l.batch(i)+".Whole(", []binding{{source: u.value()}}, ")")...)
			}
		}
	}
	return edits
}

func (r rendering) boolean(truth bool) string {
	switch {
	case truth:
		return r.types.truth(r.body.Lbrace)
	case r.isPredeclared("false", r.body.Lbrace):
		return "false"
	}
	return "1 < 0"
}
