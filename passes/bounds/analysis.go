package bounds

import (
	"math"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An Analysis answers questions about one function, which must not change meanwhile.
//
// The Bound of a narrow integer is right only modulo its width, until
// something reads it with or without a sign.
type Analysis struct {
	Dom   *ir.DomTree
	Loops *ir.LoopForest

	t        *Table
	f        *ir.Func
	axes     []ir.Axis
	position map[*ir.Value]int
	facts    map[*ir.Value][]fact
	polys    map[*ir.Value]Poly
	uniform  map[*ir.Value]bool
	answers  map[question]ID
	open     map[*ir.Value]bool // phis whose Bounds are being found
	fuel     int
}

type question struct {
	v  *ir.Value
	at place // zero for what holds wherever v is defined
}

// fuelPerQuestion limits the values that one question may visit. Those beyond it can be anything.
const fuelPerQuestion = 1000

// Analyze prepares f, whose first parameters are the counters of the axes.
func (t *Table) Analyze(f *ir.Func, axes []ir.Axis) *Analysis {
	a := &Analysis{
		Dom: f.Dominators(), t: t, f: f, axes: axes,
		position: map[*ir.Value]int{}, facts: map[*ir.Value][]fact{},
		polys: map[*ir.Value]Poly{}, uniform: map[*ir.Value]bool{},
		answers: map[question]ID{}, open: map[*ir.Value]bool{},
	}
	a.Loops = f.NaturalLoops(a.Dom)
	a.collectFacts()
	return a
}

// Sum bounds the sum of I64 values, as they are when user runs.
func (a *Analysis) Sum(values []*ir.Value, user *ir.Value) ID {
	a.fuel = fuelPerQuestion
	sum := a.t.Number(0)
	for _, v := range values {
		sum = a.t.binary(plan.Sum, sum, a.bound(v, place{before: user}))
	}
	return sum
}

// Of bounds p, as it is when user runs, or anywhere if user is nil.
func (a *Analysis) Of(p Poly, user *ir.Value) ID {
	a.fuel = fuelPerQuestion
	return a.polyBound(p, place{before: user})
}

func (a *Analysis) polyBound(p Poly, at place) ID {
	sum := a.t.Number(0)
	for _, m := range p {
		product := a.t.Number(m.Coefficient)
		for _, atom := range m.Atoms {
			product = a.t.binary(plan.Product, product, a.bound(atom, at))
		}
		sum = a.t.binary(plan.Sum, sum, product)
	}
	return sum
}

func (a *Analysis) bound(v *ir.Value, at place) ID {
	if v.Op == ir.Const {
		return a.t.Number(v.Int)
	}
	if id, ok := a.answers[question{v, at}]; ok {
		return id
	}
	if a.fuel--; a.fuel < 0 {
		return a.t.Anything()
	}
	id := a.defined(v, at)
	if at.before != nil {
		for _, f := range a.factsAbout(v, at) {
			id = a.narrowed(v, id, f)
		}
	}
	a.answers[question{v, at}] = id
	return id
}

func (a *Analysis) read(v *ir.Value, at place, signed bool) ID {
	return a.t.extend(a.bound(v, at), v.Type.Bits(), signed)
}

// narrowed is id, the Bound of v, cut down by a fact about v or about v plus a constant.
func (a *Analysis) narrowed(v *ir.Value, id ID, f fact) ID {
	t := a.t
	if v != f.x && v != f.y {
		sum := f.x
		if base, _ := displaced(sum); base != v {
			sum = f.y
		}
		return t.meet(id, t.binary(plan.Difference, a.narrowed(sum, t.Anything(), f), t.Number(sum.Args[1].Int)))
	}
	partner := f.y
	if v == f.y {
		partner = f.x
	}
	id = t.extend(id, v.Type.Bits(), f.signed())
	other := a.read(partner, place{before: f.from.before}, f.signed())
	signless := !f.signed() && v.Type == ir.I64
	switch {
	case f.op == ir.Eq:
		return t.meet(id, other)
	case f.op == ir.Ne:
		return t.narrow(plan.Except, id, other, 0)
	case signless && v == f.x:
		return t.narrow(plan.Below, id, other, f.gap())
	case signless:
		return id
	case v == f.x:
		return t.narrow(plan.AtMost, id, other, f.gap())
	}
	return t.narrow(plan.AtLeast, id, other, f.gap())
}

// Length is what is known of any word that ref describes.
func Length(ref *ir.Ref) plan.Interval {
	switch {
	case ref == nil || ref.Role != ir.Length && ref.Role != ir.Capacity:
		return plan.Everything
	case ref.Elem == nil || ref.Elem.Size == 0:
		return plan.Interval{Hi: math.MaxInt64}
	}
	return plan.Interval{Hi: 1 << 57} // no address space is larger
}
