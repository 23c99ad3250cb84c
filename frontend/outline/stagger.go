package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// isStaggered reports whether u keeps iterations apart, but another update does so in a different
// way: in f[i] += d; f[i+1] -= d, each iteration's second element is the next one's first.
func (k *kernel) isStaggered(u *update, others []*update) bool {
	return u.form != store && k.ownership(u.place) == owned && slices.ContainsFunc(others, func(w *update) bool {
		return w != u && w.form != store && len(w.place.steps) == len(u.place.steps) && k.mayMeet(u.place, w.place) &&
			slices.ContainsFunc(k.axes, func(a *axis) bool { return !k.moveTogether(u.place, w.place, a) })
	})
}

// moveTogether reports whether some step takes both places to one element or row for each iteration of a.
func (k *kernel) moveTogether(p, q place, a *axis) bool {
	for i, s := range p.steps {
		if lane := k.laneOf(s, a); lane != nil && slices.Equal(lane, k.laneOf(q.steps[i], a)) {
			return true
		}
	}
	return false
}

// laneOf spells the part of s that chooses the iteration's element or row, or is nil if s does not keep iterations apart.
func (k *kernel) laneOf(s step, a *axis) (lane []string) {
	switch {
	case s.counted == a && s.index == nil, s.counted == nil && s.index != nil && a.counter != nil && variable(k.info, s.index) == a.counter:
		return []string{""}
	case s.counted == a:
		return []string{"", types.ExprString(s.index)}
	case s.index == nil || !k.separates(s.index, a.counter):
		return nil
	}
	for _, e := range summands(s.index) {
		sum, _ := expansion{kernel: k}.multiples(e)
		i := slices.IndexFunc(sum, func(m multiple) bool { return m.counter == a.counter })
		if i >= 0 && sum[i].scale == nil { // rows of one element leave no room for an offset
			return []string{types.ExprString(s.index)}
		} else if i >= 0 {
			lane = append(lane, types.ExprString(e))
		}
	}
	return lane
}

func summands(e ast.Expr) []ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
		return slices.Concat(summands(sum.X), summands(sum.Y))
	}
	return []ast.Expr{ast.Unparen(e)}
}
