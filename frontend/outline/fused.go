package outline

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// fusedProbes adds each fused loop to the probe, where its last member is. A literal keeps its labels to itself.
func (f *function) fusedProbes(spell *speller, observe, leave string) (edits []edit) {
	for _, u := range f.fusions {
		pos := u.last().outermost().loop.Pos()
		edits = append(edits, insert(pos, anchor(pos, "_ = func() "+rendering{u.fused, spell}.probe(observe, leave)+"\n")))
	}
	return edits
}

// fusedIteration is an iteration of each member in turn. Those of the last take these edits.
func (r rendering) fusedIteration(count string, edits []edit) string {
	var b strings.Builder
	for _, t := range r.fusion.temporaries {
		fmt.Fprintf(&b, "var %s %s\n_ = %[1]s\n", t.Name(), r.typeName(elementOf(t.Type())))
	}
	for _, k := range r.fusion.members {
		m, returns := rendering{k, r.types}, edits
		if k != r.fusion.last() {
			returns = nil
			for _, jump := range k.continues {
				returns = append(returns, replace(jump, "return"))
			}
		}
		bindings := m.bind(k.outermost(), count)
		for _, t := range r.fusion.temporaries {
			elements, _ := k.ownElements(t.Var)
			for _, e := range elements {
				returns = append(returns, replace(e, t.Name()))
			}
			if a := k.outermost(); k.rangesOver(t.Var) && a.value != nil {
				bindings = fmt.Sprintf("%s := %s\n", a.value.Name(), t.Name())
				if a.counter != nil {
					bindings += fmt.Sprintf("%s := %s\n", a.counter.Name(), count)
				}
			}
			if counter := k.outermost().counter; elements != nil {
				bindings += "_ = " + counter.Name() + "\n"
			}
		}
		fmt.Fprintf(&b, "func() {\n%s%s}()\n", bindings, m.statements(returns...))
	}
	return b.String()
}

// fuse turns the edits that launch each kernel, in their order, into those that try the fused loops first.
func (s *stubber) fuse(launches []edit, captured [][]string) (edits []edit) {
	for _, u := range s.fusions {
		l := launcher{rendering{u.fused, s.types}, s}
		var apart, after string
		for _, t := range u.temporaries {
			if t.fresh {
				size := t.made.Args[1]
				edits = append(edits, edit{t.made.Pos(), size.Pos(), at(t.made.Pos(), s.runtime()+".MakeLength[") + s.splice(t.made.Args[0]) + "]("})
				apart += fmt.Sprintf("%s := %s.MakePrivate[%s](%s, %s)\n", t.Name(), s.runtime(), l.typeName(t.Type()), s.name("call"), l.length(t.Name()))
				after += fmt.Sprintf("%s.Forget(%s)\n", s.name("call"), t.Name())
			}
		}
		for _, k := range u.members {
			apart += launches[k.index].text + "\n"
			launches[k.index].text = ""
		}
		launches[u.last().index].text = fmt.Sprintf("if %s {\n%s%s}", strings.Join(l.fusionFails(captured[u.fused.index]), " || "), apart, after)
	}
	return append(edits, launches...)
}

// fusionFails is the conditions, one of which holds unless the last has run the fused loop.
func (l launcher) fusionFails(captured []string) (conditions []string) {
	limitOf := func(k *kernel) string {
		if is[*types.Slice](l.info.TypeOf(k.limit())) {
			return untagged(l.length(l.splice(k.limit())))
		}
		return untagged(l.splice(ast.Unparen(k.limit())))
	}
	limit := limitOf(l.kernel)
	require := func(failure, other string) {
		if condition := other + failure + limit; other != limit && !slices.Contains(conditions, condition) {
			conditions = append(conditions, condition)
		}
	}
	for _, k := range l.fusion.members {
		require(" != ", limitOf(k))
	}
	for _, t := range l.fusion.temporaries {
		require(" < ", l.length(t.Name()))
	}
	runtime, loop := l.stub.runtime(), l.name("loop")
	describe := fmt.Sprintf("%s.Up[%s](%s, %d, %[1]s.Less, %[5]s, 1)\n", runtime, l.typeName(types.Typ[types.Int]), loop, l.first(), limit)
	partial, work := "", loop+".Parallel(nil)\n"
	if l.accumulators != nil {
		partial, work = l.declarePartial(), l.reduction()
	}
	if describe += partial; len(captured) > 0 {
		describe += fmt.Sprintf("%s.Bind(&%s)\n", loop, strings.Join(captured, ", &"))
	}
	return append(conditions, fmt.Sprintf("!%s.Fused(%d, func(%s *%s.Loop) {\n%s})", l.name("call"), l.index, loop, runtime, describe+work))
}
