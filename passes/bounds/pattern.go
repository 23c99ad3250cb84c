package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A Pattern is a polynomial, sorted into what all iterations share and what varies.
type Pattern struct {
	Base  Poly
	Terms []Term
}

// A Term is a Scale that all iterations share, times Atoms that vary.
type Term struct {
	Scale Poly
	Atoms []*ir.Value
}

// Factor is the product of the term's atoms.
func (t Term) Factor() Poly { return Poly{{1, t.Atoms}} }

// Pattern sorts the sum of I64 values.
func (a *Analysis) Pattern(values []*ir.Value) Pattern {
	var sum Poly
	for _, v := range values {
		sum = sum.Plus(a.Poly(v))
	}
	return a.sorted(sum)
}

func (a *Analysis) sorted(sum Poly) (p Pattern) {
	for _, m := range sum {
		shared := Poly{{m.Coefficient, slices.DeleteFunc(slices.Clone(m.Atoms), a.varies)}}
		varying := slices.DeleteFunc(slices.Clone(m.Atoms), a.Uniform)
		same := slices.IndexFunc(p.Terms, func(t Term) bool { return slices.Equal(t.Atoms, varying) })
		switch {
		case len(varying) == 0:
			p.Base = p.Base.Plus(shared)
		case same >= 0:
			p.Terms[same].Scale = p.Terms[same].Scale.Plus(shared)
		default:
			p.Terms = append(p.Terms, Term{shared, varying})
		}
	}
	slices.SortFunc(p.Terms, func(x, y Term) int { return slices.CompareFunc(x.Atoms, y.Atoms, byID) })
	return p
}

// SameTerms reports whether p and q differ at most in their bases.
func (p Pattern) SameTerms(q Pattern) bool {
	return slices.EqualFunc(p.Terms, q.Terms, func(x, y Term) bool {
		return slices.Equal(x.Atoms, y.Atoms) && x.Scale.Equal(y.Scale)
	})
}

// Uniform reports whether v is computed from the loop's inputs alone.
func (a *Analysis) Uniform(v *ir.Value) bool {
	uniform, known := a.uniform[v]
	if !known {
		uniform = v.Op.Is(ir.Pure) && v.Op != ir.Param && !slices.ContainsFunc(v.Args, a.varies)
		a.uniform[v] = uniform
	}
	return uniform
}

func (a *Analysis) varies(v *ir.Value) bool { return !a.Uniform(v) }

// Axis says whose counter the factor of t is, if it is one.
func (a *Analysis) Axis(t Term) (axis int, ok bool) {
	v := t.Atoms[0]
	extension := v.Op
	if extension == ir.SExt || extension == ir.ZExt {
		v = v.Args[0]
	}
	if len(t.Atoms) > 1 || v.Op != ir.Param || int(v.Int) >= len(a.axes) {
		return 0, false
	}
	return int(v.Int), extension == ir.Param || (extension == ir.SExt) == a.axes[v.Int].Signed
}
