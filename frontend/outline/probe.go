package outline

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// renderProbe writes a copy of the function in which each kernel loop is
// preceded by its literals, and a function that calls each instance of the copy.
func renderProbe(out *Func) (text string, foreign []*types.TypeName) {
	f := out.function
	spell := &speller{function: f, foreign: func(t *types.TypeName) string {
		if !slices.Contains(foreign, t) {
			foreign = append(foreign, t)
		}
		return alias(t.Pkg().Path(), t.Name())
	}}
	name, observe, leave := "gokernelProbe_"+out.Symbol, "gokernelObserve_"+out.Symbol, LeavePrefix+out.Symbol
	edits := f.fusedProbes(spell, observe, leave)
	for _, k := range f.kernels {
		r := rendering{k, spell}
		text := r.probe(observe, leave)
		if k.collapsed != nil { // a literal keeps its labels to itself
			text = fmt.Sprintf("{\n_ = func() %s\n%s\n}", rendering{k.collapsed, spell}.probe(observe, leave), text)
		}
		edits = append(edits, r.replacement(anchor(k.outermost().loop.Pos(), text)))
	}
	literal := f.literal(edits)

	head, callee := "func "+name, name+"%s"
	if f.decl.Type.TypeParams != nil {
		head += f.splice(f.decl.Type.TypeParams)
	} else if params := f.typeParams(); params != nil { // only a method can share them with its receiver's type
		receiver := receiverType(f.decl)
		head, callee = fmt.Sprintf("func (*%s[%s]) %s", receiver, typeParamNames(params), name), "(*"+receiver+"%s)(nil)."+name
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n%s() {\n%s_ = %s\n}\n", head, strings.Join(spell.aliases, ""), literal)
	fmt.Fprintf(&b, "func %s[T interface{}](T) {}\n%s", observe, f.declareBinFuncs()+f.declareTeamFuncs()+f.declareAppendFunc()+f.declareMirrorFunc())
	if slices.ContainsFunc(f.kernels, func(k *kernel) bool { return k.exits != nil }) {
		fmt.Fprintf(&b, "func %s[E interface{}](*E) {}\n", leave)
	}
	for i, instance := range out.Instances {
		args := ""
		if instance.TypeArgs != nil {
			args = "[" + strings.Join(f.annotated.Types[i], ", ") + "]"
		}
		fmt.Fprintf(&b, "func %s() { %s() }\n", instance.Entry, fmt.Sprintf(callee, args))
	}
	return f.appendable(f.decl.Name.Pos(), b.String()), foreign
}

func typeParamNames(params []*types.TypeParam) string {
	var names []string
	for _, p := range params {
		names = append(names, p.Obj().Name())
	}
	return strings.Join(names, ", ")
}

// literal is the function as a func literal that takes its receiver and those parameters that have names.
func (f *function) literal(edits []edit) string {
	var params []string
	for _, field := range fields(f.decl.Recv, f.decl.Type.Params) {
		if names := usableNames(field); names != nil {
			params = append(params, strings.Join(names, ", ")+" "+f.splice(field.Type))
		}
	}
	results := ""
	if f.decl.Type.Results != nil {
		results = f.splice(f.decl.Type.Results)
	}
	return fmt.Sprintf("func(%s) %s %s", strings.Join(params, ", "), results, f.splice(f.decl.Body, edits...))
}

func usableNames(field *ast.Field) (names []string) {
	for _, id := range field.Names {
		if !isBlank(id) {
			names = append(names, id.Name)
		}
	}
	return names
}

// probe is the loop's literals. The loop itself follows, so that all that it used is still used.
func (r rendering) probe(observe, leave string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "{\n%s%s\n", r.declareRecord(), r.opening())
	define := func(name, params, body string) {
		fmt.Fprintf(&b, "%s := func(%s) {\n%s}\n_ = %[1]s\n", name, params, body)
	}
	names, p := r.literalNames(), r.name("p")
	b.WriteString(r.declareTables())

	var params []string
	var bindings string
	var trips []edit
	for _, index := range r.targetIndexes() {
		bindings += fmt.Sprintf("%s(%s)\n", observe, index)
	}
	for i, a := range r.axes {
		count := r.name(fmt.Sprint("counter", i))
		params = append(params, count+" "+r.typeName(a.typ))
		for _, e := range r.reevaluated(a) {
			bindings += fmt.Sprintf("%s[%s](%s)\n", observe, r.typeName(a.typ), e)
		}
		if i < len(r.promised()) {
			bindings += r.bind(a, count)
		} else {
			trips = append(trips, r.singleTrip(a, count)...)
		}
	}
	if r.accumulators != nil {
		partial, start := r.name("partial"), r.name("start")
		params = append(params, p+" *"+partial)
		fmt.Fprintf(&b, "%s_ = %s\n", r.declarePartial(), start)
		define(names.seed, p+" *"+partial, fmt.Sprintf("*%s = %s{}\n%s", p, partial, r.seed(start)))
		define(names.combine, p+", "+r.name("q")+" *"+partial, r.combine())
		params = append(params, r.probeRunning(define)...)
		r.probeFilters(define)
	}
	returns := r.probeStrands(slices.Concat(r.binEdits(r.probeDeposit), r.probeOrder(), trips))
	for _, jump := range r.continues {
		returns = append(returns, replace(jump, "return"))
	}
	switch {
	case r.exits != nil:
		define(names.iterate, strings.Join(params, ", "), r.leavingIteration(leave, bindings, returns))
	case r.fusion != nil:
		define(names.iterate, strings.Join(params, ", "), r.fusedIteration(r.name("counter0"), returns))
	default:
		define(names.iterate, strings.Join(params, ", "), bindings+r.statements(returns...))
	}
	return b.String() + r.asWritten() + "\n}"
}

// reloaded is the expressions in a's header that the plain loop keeps loading
// from memory. The stub loads them once, so their loads count as the iterations'.
func (k *kernel) reloaded(a *axis) []ast.Expr {
	exprs := a.repeated()
	if a != k.outermost() {
		exprs = append(exprs, a.initial()...)
	}
	return slices.DeleteFunc(exprs, func(e ast.Expr) bool { return !k.readsMemory(e) })
}

// reevaluated is what the loop needs of those.
func (r rendering) reevaluated(a *axis) (values []string) {
	for _, e := range r.reloaded(a) {
		switch {
		case a.span == nil || a.integer:
			values = append(values, r.splice(e))
		case a.array == nil:
			values = append(values, "len("+r.splice(e)+")")
		}
	}
	return values
}

// targetIndexes is the indexes that lead to accumulators and are loaded from memory, which the stub also loads once.
func (r rendering) targetIndexes() (values []string) {
	for _, a := range r.accumulators {
		for _, s := range a.place.steps {
			if s.index != nil && r.readsMemory(s.index) {
				values = append(values, r.splice(s.index))
			}
		}
	}
	return values
}
