package graph

import (
	"errors"
	"math"
	"testing"
)

type employee struct {
	Paid   int64
	rates  [2]float32
	Boss   *employee
	Tags   []string
	Extra  any
	Hours  map[int]*int
	Failed error
}

func TestDifferences(t *testing.T) {
	type change = func(e, other *employee)
	nothing := func(_, _ *employee) {}
	chain := func(last int64) change {
		return func(e, _ *employee) {
			e.Boss = &employee{Paid: last}
			for range 100 {
				e.Boss = &employee{Boss: e.Boss}
			}
		}
	}
	for _, c := range []struct {
		stub, plain change
		lenient     Leniency
		want        string
	}{
		{func(e, _ *employee) { e.Paid = 3 }, func(e, _ *employee) { e.Paid = 4 }, Leniency{Untouched: true}, "v[1].Paid: 3, not 4"},
		{func(e, _ *employee) { e.Paid = 3 }, nothing, Leniency{}, "v[1].Paid: 3, not 0"},
		{func(e, o *employee) { e.Paid, e.Boss, e.Extra, e.Tags = 3, o, 1, nil }, nothing, Leniency{Untouched: true}, ""},
		{func(e, _ *employee) { e.rates[1] = float32(math.Copysign(0, -1)) }, nothing, Leniency{}, "v[1].rates[1]: -0, not 0"},
		{func(e, _ *employee) { e.Extra = math.NaN() }, func(e, _ *employee) { e.Extra = -math.NaN() }, Leniency{}, ""},
		{func(e, _ *employee) { e.rates[0] = 1 }, nothing, Leniency{Near: func(_, _ float64, bits int) bool { return bits == 32 }}, ""},
		{func(e, _ *employee) { e.Paid = 0 }, func(e, _ *employee) { e.Paid = math.MinInt64 }, Leniency{Overflow: true}, ""},
		{func(e, _ *employee) { e.Extra = 1 }, func(e, _ *employee) { e.Extra = "1" }, Leniency{}, `v[1].Extra: int(1), not string("1")`},
		{func(e, o *employee) { e.Boss = o }, func(e, _ *employee) { e.Boss = e }, Leniency{},
			"v[1].Boss: a *graph.employee that refers to another object, not a *graph.employee"},
		{func(e, _ *employee) { e.Hours[1], e.Hours[2] = new(0), new(0) }, func(e, _ *employee) { e.Hours[1] = new(0); e.Hours[2] = e.Hours[1] }, Leniency{},
			"v[1].Hours[2]: a *int that refers to another object, not a *int"},
		{func(e, _ *employee) { *e.Hours[7] = 1 }, nothing, Leniency{}, "*v[1].Hours[7]: 1, not 0"},
		{func(e, _ *employee) { delete(e.Hours, 7) }, nothing, Leniency{}, "v[1].Hours[7]: absent, not present"},
		{func(e, _ *employee) { _ = append(e.Tags, "b") }, nothing, Leniency{}, `v[1].Tags[1]: "b", not ""`},
		{func(e, _ *employee) { e.Tags = make([]string, 5, 6) }, func(e, _ *employee) { e.Tags = make([]string, 5, 9) }, Leniency{}, ""},
		{func(e, _ *employee) { e.Tags = []string{"a", "b"} }, func(e, _ *employee) { e.Tags = []string{"a", ""} }, Leniency{Blank: true}, ""},
		{func(e, _ *employee) { e.Tags = []string{} }, func(e, _ *employee) { e.Tags = nil }, Leniency{}, "v[1].Tags: a slice of length 0, not nil"},
		{func(e, _ *employee) { e.Tags[0], e.Tags = "z", nil }, func(e, _ *employee) { e.Tags = nil }, Leniency{}, `v[1].Tags[0]: "z", not "a"`},
		{func(e, _ *employee) { e.Failed = errors.New("a") }, func(e, _ *employee) { e.Failed = errors.New("a") }, Leniency{}, ""},
		{func(e, _ *employee) { e.Failed = errors.New("a") }, func(e, _ *employee) { e.Failed = errors.New("b") }, Leniency{}, `v[1].Failed: the error "a", not the error "b"`},
		{chain(1), chain(2), Leniency{}, "v[1].Boss.Boss.Boss.Boss.Boss…(91 more)….Boss.Boss.Boss.Boss.Boss.Paid: 1, not 2"},
	} {
		staff := []employee{{}, {Tags: append(make([]string, 0, 2), "a"), Hours: map[int]*int{7: new(0)}}}
		apply := func(f change) func([]employee) { return func(v []employee) { f(&v[1], &v[0]) } }
		expect(t, difference(t, c.lenient, staff, apply(c.stub), apply(c.plain)), c.want)
	}
}
