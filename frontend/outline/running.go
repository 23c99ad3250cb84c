package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/ir"
)

// The running state is a struct with the fields of the scans. A partial result has
// a copy of it, as its last iteration left it, and a flag that says whether it has one.
const (
	runningField = "running"
	ranField     = "ran"
)

// A view is how a rendering spells the structs that hold a scan's fields, each with its dot.
type view struct {
	updated, read string
	term          string // takes each update a second time; "" if none does
}

// viewAll gives the scans one view.
func viewAll(views map[*accumulator]view, scans []*accumulator, v view) map[*accumulator]view {
	for _, a := range withCompanions(scans...) {
		views[a] = v
	}
	return views
}

// scanEdits make the loop's body use the running state, for the accumulators that have views.
func (r rendering) scanEdits(views map[*accumulator]view) (edits []edit) {
	var readings []ast.Expr
	for _, a := range r.accumulators {
		v, ok := views[a]
		if !ok {
			continue
		}
		for _, u := range a.updates {
			edits = append(edits, r.scanUpdate(a, u, v)...)
		}
		for _, e := range a.readings {
			if !slices.Contains(readings, e) {
				readings, edits = append(readings, e), append(edits, r.readingEdit(e, views))
			}
		}
	}
	return edits
}

func (r rendering) scanUpdate(a *accumulator, u *update, v view) []edit {
	switch {
	case v.term == "":
		return r.updateEdits(a, u, v.updated)
	case u.form == custom:
		return r.customUpdate(a, u, v.updated, v.term)
	}
	total, term, t := v.updated+a.value, v.term+a.value, r.types.typeName(a.typ, u.stmt.Pos())
	if u.value() == nil {
		return []edit{replace(u.stmt, fmt.Sprintf("%s, %s = %[1]s %[3]s 1, %[2]s %[3]s 1", total, term, arithmetic[u.sign()]))}
	}
	// The operands go through a func literal, so that they are evaluated once, where they stand.
	var names []string
	var arguments []binding
	var renames []edit
	for i, o := range r.operands(u) {
		name := r.name(numbered("term", i))
		names, arguments, renames = append(names, name), append(arguments, binding{source: o.expr}), append(renames, replace(o.expr, name))
	}
	joined := func(field string) string {
		if u.sign() != token.ASSIGN {
			return names[0]
		}
		return untagged(r.splice(u.value(), append(renames, replace(u.uses[1], field))...))
	}
	literal := fmt.Sprintf("func(%s %s) %[2]s {\n%s %s %s\nreturn %s\n}(", strings.Join(names, ", "), t, term, u.sign(), joined(term), joined(total))
	return append(around(u.value(), literal, arguments, ")"), replace(u.target, total))
}

// readingEdit makes e give running values. If it is more than one accumulator, they go into a copy of it.
func (r rendering) readingEdit(e ast.Expr, views map[*accumulator]view) edit {
	p, whole, assignments := r.placeOf(e), r.name("whole"), ""
	for _, a := range r.accumulators {
		v, ok := views[a]
		switch {
		case !ok || !slices.Contains(a.readings, e):
		case p.is(a.place):
			return replace(e, v.read+a.value)
		case p.isAddress():
			return replace(e, "(&"+v.read+a.value+")")
		default:
			assignments += fmt.Sprintf("%s%s = %s%s\n", whole, r.path(r.info.TypeOf(e), a.place.steps[len(p.steps):]), v.read, a.value)
		}
	}
	t := r.types.typeName(r.info.TypeOf(e), e.Pos())
	return edit{e.Pos(), e.End(), anchor(e.Pos(), fmt.Sprintf("func(%s %s) %[2]s {\n%sreturn %[1]s\n}(%[4]s)", whole, t, assignments, r.splice(e)))}
}

// path spells the steps from a value of type t to a part of it.
func (r rendering) path(t types.Type, steps []step) (text string) {
	for _, s := range steps {
		if !s.isField() {
			text, t = text+"["+untagged(r.splice(s.index))+"]", core(t).(*types.Array).Elem()
			continue
		}
		i, _ := strconv.Atoi(s.key[1:])
		field := core(t).(*types.Struct).Field(i)
		if t = field.Type(); field.Exported() || field.Pkg() == r.pkg.Types { // otherwise it is embedded
			text += "." + field.Name()
		}
	}
	return text
}

// probeOrder is the edits for the scans and filters in the probe's iteration.
func (r rendering) probeOrder() []edit {
	edits := r.probeAppends()
	if r.scans() == nil {
		return edits
	}
	state := r.name("r")
	for _, a := range withCompanions(r.scans()...) {
		for _, u := range a.updates {
			if r.isMirrored(u) { // this precedes, and so replaces, the target's usual edit
				edits = append(edits, replace(u.target, fmt.Sprintf("*%s(&%s.%s, &%s.%s.%[3]s)", r.mirrorFunc(), state, a.value, r.name("p"), runningField)))
			}
		}
	}
	edits = append(edits, r.scanEdits(viewAll(map[*accumulator]view{}, r.scans(), view{updated: state + ".", read: r.name("seen") + "."}))...)
	report := func(pos token.Pos) edit {
		return insert(pos, fmt.Sprintf("\n%s.%s, %[1]s.%[3]s = *%s, %s\n", r.name("p"), runningField, ranField, state, r.types.truth(r.body.Lbrace)))
	}
	for _, pos := range r.checkpoints() {
		edits = append(edits, report(pos))
	}
	return edits
}

// checkpoints are where an iteration copies the running state to its partial result: wherever it ends, and after updates, since it may panic.
// A mirrored update changes only its own field of the copy, which therefore has to be there from the start.
func (k *kernel) checkpoints() []token.Pos {
	points := []token.Pos{k.body.Rbrace}
	for _, jump := range k.continues {
		points = append(points, jump.Pos())
	}
	for _, x := range k.exits {
		points = append(points, x.Pos())
	}
	for _, a := range withCompanions(k.scans()...) {
		for _, u := range a.updates {
			if k.isMirrored(u) {
				points = append(points, k.body.List[0].Pos())
			} else {
				points = append(points, u.stmt.End())
			}
		}
	}
	slices.Sort(points)
	return slices.Compact(points)
}

// isMirrored reports whether no checkpoint can follow the scan's update u at once: it stands in a header, or its statement
// goes on to an assignment that may panic. The update then stores to the partial result's copy too.
func (k *kernel) isMirrored(u *update) bool {
	targets := k.assignees(u.stmt)
	mayPanic := func(e ast.Expr) bool { return variable(k.info, e) == nil && k.accumulatorAt(e) == nil }
	return !isListed(u.stack[len(u.stack)-1]) || slices.ContainsFunc(targets[slices.Index(targets, u.target)+1:], mayPanic)
}

// mirrorFunc names the generic function for that. A store through its result goes through both its operands.
func (f *function) mirrorFunc() string {
	return "gokernelMirror_" + symbol(qualified(f.decl, f.decl.Name.Name))
}

func (f *function) declareMirrorFunc() string {
	if !slices.ContainsFunc(f.kernels, func(k *kernel) bool { return k.scans() != nil }) {
		return ""
	}
	return fmt.Sprintf("func %s[T interface{}](p, _ *T) *T { return p }\n", f.mirrorFunc())
}

// probeRunning defines the literals of an [ir.Scan], and returns the iteration's further parameters.
func (r rendering) probeRunning(define func(name, params, body string)) []string {
	if r.scans() == nil {
		return nil
	}
	names, state, q, running := r.literalNames(), r.name("r"), r.name("q"), r.name("running")
	start, pointer := r.name("start")+"."+runningField, " *"+running
	define(names.part("Start"), state+pointer, fmt.Sprintf("*%s = %s\n", state, start))
	define(names.part("Seed"), state+pointer, fmt.Sprintf("*%s = %s{}\n%s", state, running, r.seedOf(r.scans(), state, start)))
	define(names.part("Combine"), state+", "+q+pointer, r.combineOf(r.scans(), state, q))
	return []string{state + pointer, r.name("seen") + pointer}
}

// part names the variable for a literal that only a loop with scans or filters has.
func (n literalNames) part(role string) string { return "gokernelOrder" + role + "_" + n.iterate }

// An Order is what a loop has for its scans and filters.
type Order struct {
	Start, Seed, Combine *ast.FuncLit // as in [ir.Scan]; nil without scans
	Filters              *ast.FuncLit // takes a pointer to an element of each filter; nil without any

	Leaders  []string // the first field of each scan in the running state
	Exact    bool
	Repeated []ir.Span
}

// Order finds its literals as [Loop.Literals] does.
func (l *Loop) Order(probed *ast.File) Order {
	found, o := namedLiterals(probed), l.order
	literal := func(role string) *ast.FuncLit { return found[l.literals.part(role)] }
	o.Start, o.Seed, o.Combine, o.Filters = literal("Start"), literal("Seed"), literal("Combine"), literal("Filters")
	return o
}

func (k *kernel) describeOrder() Order {
	o := Order{Exact: areExact(k.scans())}
	for _, a := range k.scans() {
		o.Leaders = append(o.Leaders, a.value)
	}
	for _, s := range k.stages() {
		o.Repeated = append(o.Repeated, s.terms.spans()...)
	}
	return o
}
