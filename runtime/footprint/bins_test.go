package footprint

import (
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

func anyBin(operator plan.Operator, base, size, stride int64) touch {
	return touch{write: true, sometimes: true, operator: operator, base: base, size: size, terms: []term{{plan.MaxAxes, stride, plan.Interval{Hi: 9}}}}
}

func TestBins(t *testing.T) {
	count := anyBin(plan.BinAdd, 0, 8, 24)
	with := func(t touch, change func(*touch)) touch { change(&t); return t }
	read := func(t *touch) { t.write, t.operator = false, plan.NoOperator }
	elsewhere := func(t *touch) { t.region = 1 }
	array := func(t *touch) { t.terms = append(t.terms, term{plan.MaxAxes + 1, 4, plan.Interval{Hi: 3}}) }
	for name, c := range map[string]struct {
		other touch
		want  Dependence
	}{
		"the same operator":                    {count, None},
		"the same operator by another name":    {with(count, elsewhere), None},
		"another field":                        {anyBin(plan.BinFloatAdd, 8, 8, 24), None},
		"a read of another field":              {with(anyBin(plan.BinAdd, 16, 8, 24), read), None},
		"a read beyond the bins":               {with(anyBin(plan.BinAdd, 240, 8, 8), read), None},
		"an array in other fields":             {with(anyBin(plan.BinOr, 8, 4, 24), array), None},
		"an array that reaches the next count": {with(anyBin(plan.BinOr, 12, 4, 24), array), BinsInUse},
		"another operator":                     {anyBin(plan.BinMax, 0, 8, 24), BinsInUse},
		"another size":                         {anyBin(plan.BinAdd, 4, 4, 24), BinsInUse},
		"a read":                               {with(count, read), BinsInUse},
		"a read by another name":               {with(with(anyBin(plan.BinAdd, 0, 8, 8), read), elsewhere), BinsInUse},
		"an atomic operation":                  {touch{write: true, atomic: true, base: 24, size: 8}, BinsInUse},
	} {
		for _, iterations := range []int64{1, 100} {
			f := loop{[]Axis{{0, 1, iterations}}, []Span{{1000, 2000}, {1000, 2000}}, []touch{count, c.other}}.footprint()
			if got := f.Dependence(false); got != c.want || f.Dense(0) {
				t.Errorf("%s, %d iterations: got %q and dense = %v, want %q", name, iterations, got, f.Dense(0), c.want)
			}
		}
	}
}

func TestBinsThatShareAByteAreNoticed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(operator plan.Operator) touch {
		t := anyBin(operator, 400+r.Int64N(40), 1<<r.IntN(4), 4*(r.Int64N(17)-8))
		t.terms = append(t.terms, term{plan.MaxAxes + 1, r.Int64N(9) - 4, plan.Interval{Lo: -r.Int64N(2), Hi: r.Int64N(3)}})
		return t
	}
	for range 3000 {
		a, b := random(plan.BinAdd), random(plan.BinOr)
		l := loop{[]Axis{{0, 1, 2}}, []Span{{0, 1000}}, []touch{a, b}}
		if l.meet(a, b) && l.footprint().Dependence(false) != BinsInUse {
			t.Fatalf("%+v and %+v meet unnoticed", a, b)
		}
	}
}

func TestHiddenBins(t *testing.T) {
	undescribed := func(use marshal.Use) plan.Region {
		var r plan.Region
		r.Target.Use = marshal.Follow | use
		return r
	}
	for _, c := range []struct {
		use   marshal.Use
		other Span
		want  bool
	}{{marshal.Write, Span{50, 150}, true}, {marshal.Write, Span{100, 200}, false}, {0, Span{50, 150}, false}} {
		f := New([]plan.Region{undescribed(c.use), undescribed(0)}, []Span{{0, 100}, c.other}, nil, []Axis{{0, 1, 1}})
		if f.MayHideBins() != c.want {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
