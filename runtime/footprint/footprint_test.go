package footprint

import (
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A term is scale times the counter of an axis or, from plan.MaxAxes on, times any of the values.
type term struct {
	atom   int
	scale  int64
	values plan.Interval
}

type touch struct {
	region                   int
	write, sometimes, update bool
	atomic                   bool
	operator                 plan.Operator
	base, size               int64
	terms                    []term
}

type loop struct {
	axes    []Axis
	objects []Span
	touches []touch
}

// footprint writes a plan for l, as the compiler would.
func (l loop) footprint() *Footprint {
	var bounds []plan.Bound
	var inputs, counters []plan.Interval
	bound := func(b plan.Bound) int { bounds = append(bounds, b); return len(bounds) - 1 }
	for _, a := range l.axes {
		counters = append(counters, plan.Progression(a.Start, a.Step, a.Count))
	}
	regions := make([]plan.Region, len(l.objects))
	for _, t := range l.touches {
		a := plan.Access{Write: t.write, Always: !t.sometimes, Update: t.update, Atomic: t.atomic, Operator: t.operator, Size: t.size}
		a.Base = bound(plan.Bound{Op: plan.Number, N: t.base})
		a.Extent = a.Base
		for _, term := range t.terms {
			factor := plan.Bound{Op: plan.Counter, N: int64(term.atom)}
			if term.atom >= plan.MaxAxes {
				factor = plan.Bound{Op: plan.InputOf, N: int64(len(inputs))}
				inputs = append(inputs, term.values)
			}
			p := plan.Term{Scale: bound(plan.Bound{Op: plan.Number, N: term.scale}), Factor: bound(factor), Atom: term.atom}
			a.Extent = bound(plan.Bound{Op: plan.Sum, X: a.Extent, Y: bound(plan.Bound{Op: plan.Product, X: p.Scale, Y: p.Factor})})
			a.Terms = append(a.Terms, p)
		}
		regions[t.region].Accesses = append(regions[t.region].Accesses, a)
	}
	return New(regions, l.objects, plan.Evaluate(nil, bounds, inputs, counters), l.axes)
}

// visit calls f for each byte that t may touch in each iteration.
func (l loop) visit(t touch, f func(iteration int, address int64)) {
	iterations := 1
	for _, a := range l.axes {
		iterations *= int(a.Count)
	}
	for iteration := range iterations {
		addresses := []int64{l.objects[t.region].Lo + t.base}
		for _, term := range t.terms {
			values := term.values
			if term.atom < plan.MaxAxes {
				k := int64(iteration)
				for _, a := range l.axes[:term.atom] {
					k /= a.Count
				}
				a := l.axes[term.atom]
				values = plan.Point(a.Start + k%a.Count*a.Step)
			}
			var moved []int64
			for _, address := range addresses {
				for v := values.Lo; v <= values.Hi; v++ {
					moved = append(moved, address+term.scale*v)
				}
			}
			addresses = moved
		}
		for _, address := range addresses {
			for b := range t.size {
				f(iteration, address+b)
			}
		}
	}
}

// meet is the brute-force answer to whether a and b can share a byte across iterations.
func (l loop) meet(a, b touch) (met bool) {
	const several = -1
	toucher := map[int64]int{}
	l.visit(a, func(iteration int, address int64) {
		if earlier, ok := toucher[address]; ok && earlier != iteration {
			iteration = several
		}
		toucher[address] = iteration
	})
	l.visit(b, func(iteration int, address int64) {
		other, ok := toucher[address]
		met = met || ok && other != iteration
	})
	return met
}

// randomLoop has a write and one more access, mostly of like patterns, well inside their objects.
func randomLoop(r *rand.Rand, regions int) loop {
	pick := func(values ...int64) int64 { return values[r.IntN(len(values))] }
	scale := func() int64 { return pick(0, 1, 2, 2, 4, 4, 8, 12, 16, 32, 48, 128, -2, -4, -16) }
	var l loop
	var shared []term
	for axis := range 1 + r.IntN(plan.MaxAxes) {
		l.axes = append(l.axes, Axis{Start: r.Int64N(5) - 2, Step: pick(1, 1, 1, -1, 2), Count: 1 + r.Int64N(4)})
		shared = append(shared, term{atom: axis, scale: scale()})
	}
	for range regions {
		lo := 1000 + pick(0, 0, 0, 1, 2, 4, 16)
		l.objects = append(l.objects, Span{lo, lo + 20000})
	}
	for k := range 2 {
		t := touch{region: k % regions, write: k == 0 || r.IntN(2) == 0, base: 10000 + pick(0, 0, 0, 1, 2, 4, -4, 16), size: pick(1, 2, 2, 4)}
		t.terms = append(t.terms, shared...)
		if r.IntN(8) == 0 {
			t.terms = append(t.terms, term{atom: r.IntN(len(l.axes)), scale: scale()})
		}
		for r.IntN(4) == 0 && len(t.terms) < 5 {
			lo := r.Int64N(3) - 1
			t.terms = append(t.terms, term{plan.MaxAxes + len(t.terms), scale(), plan.Interval{Lo: lo, Hi: lo + r.Int64N(3)}})
		}
		l.touches = append(l.touches, t)
	}
	return l
}

func TestOverlapIsNeverMissed(t *testing.T) {
	r, proved := rand.New(rand.NewPCG(1, 1)), 0
	for range 20000 {
		l := randomLoop(r, 2)
		f := l.footprint()
		if f.Dependence(false) != None {
			continue
		}
		if l.meet(l.touches[0], l.touches[1]) {
			t.Fatalf("no dependence found in %+v", l)
		}
		if f.Extent(0).Meets(f.Extent(1)) {
			proved++
		}
	}
	if proved < 1000 {
		t.Errorf("only %d overlapping pairs were proved apart", proved)
	}
}

func TestCertainDependencesAreReal(t *testing.T) {
	r, found := rand.New(rand.NewPCG(2, 2)), 0
	for range 10000 {
		l := randomLoop(r, 1)
		if l.footprint().Dependence(false) == None {
			continue
		}
		found++
		a, b := l.touches[0], l.touches[1]
		if real := l.meet(a, a) || l.meet(a, b) || b.write && l.meet(b, b); !real {
			t.Fatalf("a dependence was found in %+v", l)
		}
	}
	if found < 1000 {
		t.Errorf("only %d dependences were found", found)
	}
}

func TestExtentsAndDensity(t *testing.T) {
	r, dense := rand.New(rand.NewPCG(3, 3)), 0
	for range 10000 {
		l := randomLoop(r, 1)
		l.touches[1].sometimes = r.IntN(4) == 0
		f := l.footprint()
		extent, written := f.Extent(0), map[int64]bool{}
		for _, touch := range l.touches {
			l.visit(touch, func(_ int, address int64) {
				if b := (Span{address, address + 1}); !extent.Meets(b) || !f.Touches(b) || touch.write && !f.Writes(0, b) {
					t.Fatalf("address %d is outside the footprint of %+v", address, l)
				}
				if !touch.sometimes {
					written[address] = true
				}
			})
		}
		if f.Dense(0) {
			dense++
			if !l.touches[1].write || int64(len(written)) != extent.Hi-extent.Lo {
				t.Fatalf("%+v is not dense", l)
			}
		}
	}
	if dense < 200 {
		t.Errorf("only %d loops were dense", dense)
	}
}

func TestFamiliarLoops(t *testing.T) {
	line, square := []Axis{{0, 1, 10}}, []Axis{{0, 1, 10}, {0, 1, 10}}
	x, shifted, elsewhere := Span{1000, 1800}, Span{1008, 1800}, Span{5000, 5800}
	i := []term{{atom: 0, scale: 8}}
	pairs := []term{{atom: 0, scale: 16}}
	cell := []term{{atom: 0, scale: 80}, {atom: 1, scale: 8}}
	transposed := []term{{atom: 0, scale: 8}, {atom: 1, scale: 80}}
	row := []term{{atom: 0, scale: 80}, {3, 8, plan.Interval{Lo: 0, Hi: 9}}}
	column := []term{{atom: 0, scale: 8}, {3, 80, plan.Interval{Lo: 0, Hi: 9}}}
	indexed := []term{{3, 8, plan.Everything}}
	read := func(region int, base int64, terms []term) touch {
		return touch{region: region, base: base, size: 8, terms: terms}
	}
	write := func(base int64, terms []term) touch { return touch{write: true, base: base, size: 8, terms: terms} }
	sometimes := func(t touch) touch { t.sometimes = true; return t }
	update := func(t touch) touch { t.update = true; return t }

	for _, c := range []struct {
		name    string
		axes    []Axis
		second  Span
		touches []touch
		want    Dependence
		dense   bool
	}{
		{"copy", line, elsewhere, []touch{write(0, i), read(1, 0, i)}, None, true},
		{"Add(x, x)", line, x, []touch{write(0, i), read(1, 0, i)}, None, false},
		{"Shift(x, x[1:])", line, shifted, []touch{write(0, i), read(1, 0, i)}, Overlapping, false},
		{"a shift that cancels", line, shifted, []touch{write(8, i), read(1, 0, i)}, None, false},
		{"one iteration", []Axis{{0, 1, 1}}, x, []touch{write(0, i), read(1, 0, indexed)}, None, false},
		{"two halves", line, x, []touch{write(0, i), read(1, 80, i)}, None, true},
		{"interleaved fields", line, shifted, []touch{write(0, pairs), read(1, 0, pairs)}, None, false},
		{"both fields", line, elsewhere, []touch{write(8, pairs), write(0, pairs)}, None, true},
		{"matrix in place", square, x, []touch{write(0, cell), read(1, 0, cell)}, None, false},
		{"transpose", square, elsewhere, []touch{write(0, transposed), read(1, 0, cell)}, None, true},
		{"transpose in place", square, x, []touch{write(0, transposed), read(1, 0, cell)}, Overlapping, false},
		{"rows in place", line, x, []touch{write(0, row), read(1, 0, row)}, None, false},
		{"columns in place", line, x, []touch{write(0, column), read(1, 0, column)}, None, false},
		{"gather in place", line, x, []touch{write(0, i), read(1, 0, indexed)}, Overlapping, false},
		{"indexed twice", line, x, []touch{write(0, indexed), read(1, 0, indexed)}, Overlapping, false},
		{"indexed twice, shifted", line, shifted, []touch{write(0, indexed), read(1, 0, indexed)}, Overlapping, false},
		{"x[i] = x[i+3]", line, elsewhere, []touch{write(0, i), read(0, 24, i)}, Certain, false},
		{"the row above", square, elsewhere, []touch{write(80, cell), read(0, 0, cell)}, Certain, false},
		{"red and black", square, elsewhere, []touch{sometimes(write(8, cell)), sometimes(read(0, 0, cell))}, None, false},
		{"a zero stride", line, elsewhere, []touch{write(0, []term{{atom: 0}})}, Certain, true},
		{"x[i] += v", line, elsewhere, []touch{update(write(0, i))}, None, false},
		{"x[k] += v", line, elsewhere, []touch{update(write(0, indexed))}, Accumulates, false},
	} {
		f := loop{c.axes, []Span{x, c.second}, c.touches}.footprint()
		if got, dense := f.Dependence(false), f.Dense(0); got != c.want || dense != c.dense {
			t.Errorf("%s: got %q and dense %v, want %q and %v", c.name, got, dense, c.want, c.dense)
		}
		if got := f.Dependence(true); got != None != (c.want == Accumulates) {
			t.Errorf("%s: got %q when unchecked", c.name, got)
		}
	}
}

func TestUnknownAccessesTouchTheWholeObject(t *testing.T) {
	objects := []Span{{100, 200}, {192, 300}, {100, 200}}
	regions := []plan.Region{{Target: marshal.Slot{Use: marshal.Follow | marshal.Write}}, {Target: marshal.Slot{Use: marshal.Follow}}, {}}
	f := New(regions, objects, nil, []Axis{{0, 1, 2}})
	if f.Extent(0) != objects[0] || f.Extent(1) != objects[1] || !f.Extent(2).Empty() {
		t.Errorf("extents are %v, %v and %v", f.Extent(0), f.Extent(1), f.Extent(2))
	}
	if got := f.Dependence(false); got != Overlapping || f.Dense(0) || f.Writes(0, Span{200, 300}) {
		t.Errorf("got %q and dense %v", got, f.Dense(0))
	}
}

func TestAtomicsMeetOnlyEachOther(t *testing.T) {
	counter := Span{1000, 1008}
	for atomic, want := range map[bool]Dependence{true: None, false: Overlapping} {
		l := loop{axes: []Axis{{Step: 1, Count: 9}}, objects: []Span{counter, counter}, touches: []touch{
			{region: 0, write: true, sometimes: true, atomic: true, size: 8},
			{region: 1, sometimes: true, atomic: atomic, size: 8},
		}}
		if got := l.footprint().Dependence(false); got != want {
			t.Errorf("with a load that is atomic (%t), got %q, want %q", atomic, got, want)
		}
	}
}
