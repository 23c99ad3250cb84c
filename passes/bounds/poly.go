package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A Poly is a sum of monomials, modulo 2^64, in a normal form: equal
// polynomials have equal monomials in the same order.
type Poly []Monomial

// A Monomial is a nonzero Coefficient times its Atoms: I64 values that are not taken apart.
type Monomial struct {
	Coefficient int64
	Atoms       []*ir.Value
}

// Larger polynomials are left as atoms.
const (
	maxMonomials = 24
	maxDegree    = 5
)

// Constant is the polynomial n.
func Constant(n int64) Poly { return normal(Poly{{Coefficient: n}}) }

func byID(x, y *ir.Value) int { return x.ID - y.ID }

func byAtoms(x, y Monomial) int { return slices.CompareFunc(x.Atoms, y.Atoms, byID) }

func normal(p Poly) Poly {
	slices.SortFunc(p, byAtoms)
	var sum Poly
	for _, m := range p {
		if last := len(sum) - 1; last >= 0 && byAtoms(sum[last], m) == 0 {
			sum[last].Coefficient += m.Coefficient
		} else {
			sum = append(sum, m)
		}
	}
	return slices.DeleteFunc(sum, func(m Monomial) bool { return m.Coefficient == 0 })
}

// Plus is p + q.
func (p Poly) Plus(q Poly) Poly { return normal(slices.Concat(p, q)) }

// Minus is p - q.
func (p Poly) Minus(q Poly) Poly { return p.Plus(q.Times(Constant(-1))) }

// Times is p * q.
func (p Poly) Times(q Poly) Poly {
	var product Poly
	for _, m := range p {
		for _, n := range q {
			atoms := slices.Concat(m.Atoms, n.Atoms)
			slices.SortFunc(atoms, byID)
			product = append(product, Monomial{m.Coefficient * n.Coefficient, atoms})
		}
	}
	return normal(product)
}

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool { return len(p.Minus(q)) == 0 }

// Number is the value of p, if it has no atoms.
func (p Poly) Number() (n int64, ok bool) {
	if len(p) == 0 {
		return 0, true
	}
	return p[0].Coefficient, len(p) == 1 && len(p[0].Atoms) == 0
}

// Poly takes the I64 value v apart.
func (a *Analysis) Poly(v *ir.Value) Poly {
	if p, ok := a.polys[v]; ok {
		return p
	}
	atom := Poly{{1, []*ir.Value{v}}}
	p := atom
	switch {
	case v.Op == ir.Const:
		p = Constant(v.Int)
	case v.Op == ir.Add:
		p = a.Poly(v.Args[0]).Plus(a.Poly(v.Args[1]))
	case v.Op == ir.Sub:
		p = a.Poly(v.Args[0]).Minus(a.Poly(v.Args[1]))
	case v.Op == ir.Mul:
		p = a.Poly(v.Args[0]).Times(a.Poly(v.Args[1]))
	case v.Op == ir.Shl && v.Args[1].Op == ir.Const:
		p = a.Poly(v.Args[0]).Times(Constant(1 << (v.Args[1].Int & 63)))
	}
	if len(p) > maxMonomials || slices.ContainsFunc(p, func(m Monomial) bool { return len(m.Atoms) > maxDegree }) {
		p = atom
	}
	a.polys[v] = p
	return p
}
