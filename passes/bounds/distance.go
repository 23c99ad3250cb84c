package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An Extent is the bytes from an offset on, as they are when User runs.
type Extent struct {
	Pattern
	Size int64
	User *ir.Value
}

// Distance bounds the offset of a byte of x less that of a byte of y.
// The factors that agree have one value in both, and so cancel as far as their scales are equal.
func (a *Analysis) Distance(x, y Extent, agrees func(Term) bool) ID {
	t := a.t
	sum := t.binary(plan.Sum, a.Of(x.Base.Minus(y.Base), nil), t.between(1-y.Size, x.Size-1))
	add := func(scale Poly, term Term, user *ir.Value) {
		if len(scale) > 0 {
			sum = t.binary(plan.Sum, sum, t.binary(plan.Product, a.Of(scale, nil), a.Of(term.Factor(), user)))
		}
	}
	rest := slices.Clone(y.Terms)
	for _, term := range x.Terms {
		scale := term.Scale
		if k := slices.IndexFunc(rest, term.HasFactorOf); k >= 0 && agrees(term) {
			scale = scale.Minus(rest[k].Scale)
			rest = slices.Delete(rest, k, k+1)
		}
		add(scale, term, x.User)
	}
	for _, term := range rest {
		add(Poly{}.Minus(term.Scale), term, y.User)
	}
	return sum
}

// HasFactorOf reports whether t and other differ at most in their scales.
func (t Term) HasFactorOf(other Term) bool { return slices.Equal(t.Atoms, other.Atoms) }
