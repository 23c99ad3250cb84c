package runtime

// Stubs as the compiler would write them, each with its plan and its kernels for a rig.

import (
	"context"
	"math"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// stub runs body as the host part of a call.
func stub(ctx context.Context, f *plan.Func, body func(*Call)) (err error) {
	call, err := Begin(ctx, f)
	if err != nil {
		return err
	}
	defer call.End(&err)
	body(call)
	return nil
}

var doublePlan = func() *plan.Func {
	var b builder
	b.slice(4, marshal.Write, true)
	b.slice(4, 0, true)
	b.General = b.kernel(plan.Kernel{Name: "double", Lanes: 256, Run: 1, Fails: true})
	b.Fast = b.kernel(plan.Kernel{Name: "double_fast", Lanes: 256, Run: 4})
	return b.finish("Double")
}()

// doubleLoop is: for i := from; i < len(src); i++ { dst[i] = 2 * src[i] }
func doubleLoop(call *Call, dst, src []float32, from int) {
	if !call.Loop(0, func(l *Loop) {
		i := Up(l, from, Less, len(src), 1)
		l.Bind(&dst, &src)
		l.Parallel(func(b *Block[struct{}]) {
			for k := b.Lo; k < b.Hi; k++ {
				dst[i.At(k)] = 2 * src[i.At(k)]
			}
		})
	}) {
		for i := from; i < len(src); i++ {
			dst[i] = 2 * src[i]
		}
	}
}

func double(ctx context.Context, dst, src []float32) error {
	return stub(ctx, doublePlan, func(call *Call) { doubleLoop(call, dst, src, 0) })
}

func (r *rig) addDouble() {
	loop := &doublePlan.Loops[0]
	for _, k := range []*plan.Kernel{&loop.General, &loop.Fast} {
		r.add(k, func(a args) {
			lo, hi := a.of(plan.RangeLo, 0), a.of(plan.RangeHi, 0)
			for iteration := lo; iteration < hi-(hi-lo)%k.Run; iteration++ {
				i := a.of(plan.AxisStart, 0) + iteration
				if dst := index[float32](r, a, iteration, 0, i); dst != nil {
					*dst = 2 * *index[float32](r, a, iteration, 1, i)
				}
			}
		})
	}
}

var numberPlan = func() *plan.Func {
	b := builder{nested: true}
	b.slice(8, marshal.Write, false)
	b.General = b.kernel(plan.Kernel{Name: "number", Lanes: 64, Run: 1, Frame: 100, Heavy: true, Fails: true})
	return b.finish("Number")
}()

// number is: for i = 0; i < rows; i++ { for j = 10; j > 10-2*columns; j -= 2 { out[k] = 100*i + j; k++ } }
func number(ctx context.Context, out []int, rows, columns int) (i, j int, err error) {
	i, j = -1, -1
	err = stub(ctx, numberPlan, func(call *Call) {
		if !call.Loop(0, func(l *Loop) {
			outer := Range(l, rows)
			l.Finally(func(k int) { i = outer.At(k) })
			inner := Down(l, 10, Greater, 10-2*columns, 2)
			l.Finally(func(k int) { j = inner.At(k) })
			l.Bind(&out)
			l.Parallel(func(b *Block[struct{}]) {
				for ; b.At < b.Hi; b.At++ {
					out[b.At] = 100*outer.At(b.At/inner.N) + inner.At(b.At%inner.N)
				}
			})
		}) {
			k := 0
			for i = 0; i < rows; i++ {
				for j = 10; j > 10-2*columns; j -= 2 {
					out[k] = 100*i + j
					k++
				}
			}
		}
	})
	return i, j, err
}

func (r *rig) addNumber() {
	r.add(&numberPlan.Loops[0].General, func(a args) {
		columns := a.of(plan.AxisCount, 1)
		for k := a.of(plan.RangeLo, 0) * columns; k < a.of(plan.RangeHi, 0)*columns; k++ {
			if out := index[int](r, a, k, 0, k); out != nil {
				*out = 100*(k/columns) + a.of(plan.AxisStart, 1) + k%columns*a.of(plan.AxisStep, 1)
			}
		}
	})
}

var gatherPlan = func() *plan.Func {
	var b builder
	b.slice(4, 0, false)
	b.slice(4, 0, true)
	b.Partial = b.shape(4)
	b.General = b.kernel(plan.Kernel{Name: "gather", Lanes: 2, Run: 2, Frame: 8, Fails: true})
	b.Fast = b.kernel(plan.Kernel{Name: "gather_fast", Lanes: 2, Run: 2, Fails: true})
	b.Fold = new(builder).kernel(plan.Kernel{Name: "gather_fold", Lanes: 4, Run: 2})
	return b.finish("Gather")
}()

var negativeZero = float32(math.Copysign(0, -1))

func add(a, b float32) float32 { return a + b }

// reductionOf describes the accumulation *target = combine(*target, …), whose iterations are run.
func reductionOf[P any](target *P, seed func(from P) P, combine func(a, b P) P, run func(*Block[P])) Reduction[P] {
	start := *target
	return Reduction[P]{
		Targets: []any{target},
		Start:   &start,
		Seed: func(terms []P, from *P) {
			for k := range terms {
				terms[k] = seed(*from)
			}
		},
		Run: run,
		Pair: func(terms []P) {
			for k := range len(terms) / 2 {
				terms[k] = combine(terms[2*k], terms[2*k+1])
			}
		},
		Eight: func(terms []P) {
			for k := range len(terms) / 8 {
				terms[k] = balanced(terms[8*k:8*k+8], combine)
			}
		},
		Store: func(result *P) { *target = *result },
	}
}

// gather is: for _, k := range keys { *sum += table[k] }
func gather(ctx context.Context, sum *float32, table []float32, keys []int32) error {
	return stub(ctx, gatherPlan, func(call *Call) {
		if !call.Loop(0, func(l *Loop) {
			Range(l, len(keys))
			l.Bind(&table, &keys)
			Reduce(l, reductionOf(sum, func(float32) float32 { return negativeZero }, add, func(b *Block[float32]) {
				for k := b.Lo; k < b.Hi; k++ {
					b.Terms[k-b.Lo] += table[keys[k]]
				}
			}))
		}) {
			for _, k := range keys {
				*sum += table[k]
			}
		}
	})
}

func (r *rig) addGather() {
	loop := &gatherPlan.Loops[0]
	term := func(a args, i int) (float32, bool) {
		if value := index[float32](r, a, i, 0, int(*index[int32](r, a, i, 1, i))); value != nil {
			return *value, true
		}
		return negativeZero, false
	}
	addTiled(r, &loop.General, add, term)
	addTiled(r, &loop.Fast, add, term)
	addFold(r, &loop.Fold, add)
}

func allPlan(name string, visits marshal.Use) *plan.Func {
	var b builder
	b.slice(4, 0, false)
	b.slice(4, 0, true)
	b.slice(4, visits, false)
	b.Partial, b.Exact = b.shape(1), true
	b.General = b.kernel(plan.Kernel{Name: name, Lanes: 4, Run: 1, Fails: true, Speculates: true})
	b.Fold = new(builder).kernel(plan.Kernel{Name: "all_fold", Lanes: 4, Run: 1})
	return b.finish(name)
}

var allPlans = map[bool]*plan.Func{false: allPlan("all", 0), true: allPlan("all_visits", marshal.Write)}

func and(a, b bool) bool { return a && b }

// all is: for i, k := range keys { visits[i]++; ok = ok && table[k] > 0 }, or the same without visits.
func all(ctx context.Context, table []float32, keys []int32, visits []float32) (ok bool, err error) {
	ok = true
	iterate := func(ok *bool, lo, hi int) {
		for i := lo; i < hi; i++ {
			if visits != nil {
				visits[i]++
			}
			*ok = *ok && table[keys[i]] > 0
		}
	}
	err = stub(ctx, allPlans[visits != nil], func(call *Call) {
		if !call.Loop(0, func(l *Loop) {
			Range(l, len(keys))
			l.Bind(&table, &keys, &visits)
			Reduce(l, reductionOf(&ok, func(from bool) bool { return from }, and, func(b *Block[bool]) { iterate(&b.Terms[0], b.Lo, b.Hi) }))
		}) {
			iterate(&ok, 0, len(keys))
		}
	})
	return ok, err
}

func (r *rig) addAll() {
	for writes, f := range allPlans {
		addTiled(r, &f.Loops[0].General, and, func(a args, i int) (bool, bool) {
			if writes {
				*index[float32](r, a, i, 2, i)++
			}
			value := index[float32](r, a, i, 0, int(*index[int32](r, a, i, 1, i)))
			return value == nil || *value > 0, value != nil
		})
		addFold(r, &f.Loops[0].Fold, and)
	}
}
