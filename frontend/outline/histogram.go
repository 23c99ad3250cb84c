package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A histogram is elements that iterations choose by data and accumulate into, in any order.
// Each field of a struct is a histogram of its own.
type histogram struct {
	*update // the first; its place is traced
	updates []*update
	typ     types.Type // of a bin
	number  int        // among the loop's histograms
}

// findHistograms takes the updates of histograms out of the loop's assignments. Where the text leaves it
// open whether iterations meet, updates that would be refused as a histogram stay ordinary stores.
func (k *kernel) findHistograms() {
	if !k.Reduce {
		return
	}
	rest := k.assignments()
	for _, u := range rest {
		if u.place = k.trace(u.place); k.isCallLookup(u.target) { // a variable stands for the result, which nothing else names
			u.place = place{root: types.NewVar(u.target.Pos(), k.pkg.Types, "_", k.info.TypeOf(u.target))}.then(indirect)
		}
	}
	rest = slices.DeleteFunc(rest, func(u *update) bool { return !k.mayOutlive(u) })
	for all := rest; ; {
		first := slices.IndexFunc(rest, func(u *update) bool {
			return k.sharing(u) != owned || k.isStaggered(u, rest) || k.mayBeAmongBins(u, all)
		})
		if first < 0 {
			break
		}
		h := &histogram{update: rest[first], typ: k.info.TypeOf(rest[first].target), number: len(k.histograms)}
		h.updates, rest = k.gather(h.update, rest)
		if problem := k.histogramFault(h); problem == nil {
			k.histograms = append(k.histograms, h)
		} else if k.isCertain(h) {
			k.refuse(problem.at.Pos(), "%s", problem.text)
		}
	}
	k.refuseMixedStatements()
}

// mayOutlive reports whether u assigns to something other than the iteration's own variables and allocations.
func (k *kernel) mayOutlive(u *update) bool {
	if holder(k.info, u.target) != nil {
		return k.isShared(k.placeOf(u.target))
	}
	return k.isShared(u.place) || k.isCallLookup(u.target) || u.place.root != nil && k.isLookedUp(u.place.root)
}

// sharing is owned unless u may accumulate into a bin.
func (k *kernel) sharing(u *update) ownership {
	m := k.mapOf(u)
	switch {
	case u.form == store || m != nil && k.isOneIteration(&accumulator{updates: []*update{u}}):
		return owned
	case !k.isShared(u.place):
		return doubtful
	case m != nil:
		return k.ownership(k.traced(m)) // whatever the key, a map is one piece of memory
	case k.placeOf(u.target).isFixed() && k.isShared(k.placeOf(u.target)):
		return owned // an accumulator
	case u.form == infix && len(u.uses) == 1 && mayBe(k.info.TypeOf(u.target), types.IsBoolean):
		return max(k.ownership(u.place), doubtful) // setting a flag is an ordinary store too
	case k.mayRepeat(u):
		return min(k.ownership(u.place), doubtful)
	}
	return k.ownership(u.place)
}

func (k *kernel) isCertain(h *histogram) bool {
	return slices.ContainsFunc(h.updates, func(u *update) bool { return k.sharing(u) == common })
}

// mapOf is the map of which u assigns an element, or nil.
func (k *kernel) mapOf(u *update) ast.Expr {
	if element, ok := ast.Unparen(u.target).(*ast.IndexExpr); ok && is[*types.Map](k.info.TypeOf(element.X)) {
		return element.X
	}
	return nil
}

// nameTwoMaps reports whether u and other update maps such as ms[p] and ms[q]. Each needs a tally, and the host finds out if they are one.
func (k *kernel) nameTwoMaps(u, other *update) bool {
	if k.mapOf(u) == nil || k.mapOf(other) == nil {
		return false
	}
	p, q := k.placeOf(k.mapOf(u)), k.placeOf(k.mapOf(other))
	return k.isShared(p) && p.isFixed() && k.isShared(q) && q.isFixed() && !p.is(q)
}

// gather splits updates into those that may reach the bins of first, such as f[i] += d beside f[j] -= d, and the rest.
func (k *kernel) gather(first *update, updates []*update) (same, rest []*update) {
	found := []*update{first}
	for i := 0; i < len(found); i++ {
		for _, u := range updates {
			if !slices.Contains(found, u) && len(u.place.steps) == len(found[i].place.steps) && k.mayMeet(u.place, found[i].place) && !k.nameTwoMaps(u, found[i]) {
				found = append(found, u)
			}
		}
	}
	for _, u := range updates {
		if slices.Contains(found, u) {
			same = append(same, u)
		} else {
			rest = append(rest, u)
		}
	}
	return same, rest
}

// histogramOf is the histogram that an assignment to target updates, or nil.
func (k *kernel) histogramOf(target ast.Expr) *histogram {
	for _, h := range k.histograms {
		if h.updateOf(target) != nil {
			return h
		}
	}
	return nil
}

// updateOf is the one of h's updates that assigns to target, or nil.
func (h *histogram) updateOf(target ast.Expr) *update {
	if i := slices.IndexFunc(h.updates, func(u *update) bool { return u.target == target }); i >= 0 {
		return h.updates[i]
	}
	return nil
}

func (k *kernel) refuseMixedStatements() {
	for _, h := range k.histograms {
		for _, u := range h.updates {
			assign, ok := u.stmt.(*ast.AssignStmt)
			if ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return k.histogramOf(e) == nil }) {
				k.refuse(u.stmt.Pos(), "this accumulation into %s shares its statement; give it one of its own", k.spelling(u.target))
			}
		}
	}
}

// binOperator is the name of o in probes and in package bins, or "" if it has none.
func (o operator) binOperator() string {
	switch o.form {
	case infix, extreme:
		return binOperators[o.token.String()]
	case selection:
		return binOperators[o.name]
	}
	return ""
}

var binOperators = map[string]string{
	"+": "Add", "*": "Mul", "^": "Xor",
	"&": "And", "&&": "And", "|": "Or", "||": "Or",
	"<": "Min", "<=": "Min", "min": "Min", "math.Min": "MathMin",
	">": "Max", ">=": "Max", "max": "Max", "math.Max": "MathMax",
}

// guard is the if statement around an update of the form if v > hi[k] { hi[k] = v }.
func (u *update) guard() *ast.IfStmt { return u.stack[len(u.stack)-2].(*ast.IfStmt) }

// speculated is the text that the plain loop evaluates, or skips, according to what is in the bins.
func (h *histogram) speculated(fset *token.FileSet) (spans []ir.Span) {
	for _, u := range h.updates {
		from, to := u.speculatedFrom, u.speculatedTo
		if u.form == extreme {
			to = u.guard().Cond.End()
		}
		if from < to {
			spans = append(spans, ir.Span{From: fset.Position(from), To: fset.Position(to)})
		}
	}
	return spans
}

// comparison is the part of the guard's condition which compares the bin.
func (u *update) comparison() *ast.BinaryExpr {
	for n := range ast.Preorder(u.guard().Cond) {
		if e, ok := n.(*ast.BinaryExpr); ok && other(u.uses[1], e.X, e.Y) != nil {
			return e
		}
	}
	return nil
}
