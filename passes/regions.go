package passes

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// describeRegions says, for each pointer that the host hands to the kernels,
// what they do with it. The host sends no more than that, and sees from it
// whether overlapping arguments make iterations meet.
func describeRegions(u *unit) {
	usage := findUsage(u)
	shapes := newShapeTable(usage)
	for range u.values(ir.Alloc) {
		shapes.complete = true
	}
	u.describeDynamic(shapes)
	var atoms []string
	u.regionOf = map[int]int{}
	for index, in := range u.inputs {
		if usage.inputs[index] == 0 {
			continue
		}
		region := plan.Region{Input: index, Target: shapes.target(in.ref, usage.ofInput(u, index))}
		for _, x := range u.accesses {
			if usage.untracked[index] || x.root.Op != ir.Input || inputIndex(x.root) != index {
				continue
			}
			region.Accesses = addOnce(region.Accesses, u.describe(x, &atoms))
		}
		u.regionOf[index] = len(u.Plan.Regions)
		u.Plan.Regions = append(u.Plan.Regions, region)
	}
	if u.accumulates() {
		u.Plan.Partial = shapes.of(u.loop.Partial)
	}
	u.describeFilters(shapes)
	u.Plan.Shapes = shapes.shapes
	u.Plan.ScalarStores = u.keepsGraphs()
	u.Plan.Atomics = slices.ContainsFunc(u.accesses, func(x *access) bool { return x.Op.Is(ir.Atomic) })
}

func addOnce[T any](all []T, x T) []T {
	if slices.ContainsFunc(all, func(other T) bool { return reflect.DeepEqual(other, x) }) {
		return all
	}
	return append(all, x)
}

// describeDynamic lists what interfaces and func values may hold, and what a failure may carry.
func (u *unit) describeDynamic(shapes *shapeTable) {
	shapes.complete = shapes.complete || len(u.loop.Types) > 0
	u.Plan.Types = shapes.ofTypes(u.loop.Types)
	u.Funcs = u.loop.Funcs
	for _, f := range u.loop.Funcs {
		u.Plan.Funcs = append(u.Plan.Funcs, marshal.Func{Symbol: f.Symbol, Literal: f.Literal})
	}
	for v := range u.values(ir.Panic) {
		switch v.Aux.(*ir.Failure).Kind {
		case plan.Value:
			u.Plan.Panic = shapes.of(u.loop.Any)
		case plan.Leave:
			u.Plan.Exit = shapes.of(u.loop.Exit)
		}
	}
}

// describe numbers the factors that are not counters by their place in atoms.
func (u *unit) describe(x *access, atoms *[]string) plan.Access {
	a, export := u.analyses[x.Block.Func], u.bounds.Export
	pattern, windows := x.Pattern, []bounds.Window(nil)
	if x.update {
		pattern, windows = a.Unwind(pattern, x.Value)
	}
	base, offsets, size := pattern.Base, x.offsets, x.size
	// The two words of an interface are translated together.
	if ref := x.Ref(); ref != nil && (ref.Role == ir.DynamicType || ref.Role == ir.DynamicValue) {
		if ref.Role == ir.DynamicValue {
			base, offsets = base.Minus(bounds.Constant(size)), slices.Concat(offsets, values{x.Block.Func.Const(ir.I64, -size)})
		}
		size *= 2
	}
	atomic := x.Op.Is(ir.Atomic) && !x.header // no write may meet a bound, atomic or not
	described := plan.Access{
		Write: writesMemory(x.Value), Atomic: atomic, Always: x.always, Update: x.update, Operator: x.Operator(), Size: size,
		Base: export(a.Of(base, nil)), Extent: export(a.Sum(offsets, x.Value)),
	}
	for _, w := range windows {
		described.Terms = append(described.Terms, plan.Term{
			Scale: export(a.Of(w.Scale, nil)), Factor: export(w.Distance), Atom: plan.MaxAxes + intern(atoms, "window "+factorKey(x.Block.Func, w.Term)),
		})
	}
	for _, t := range pattern.Terms {
		atom, isCounter := a.Axis(t)
		if !isCounter {
			atom = plan.MaxAxes + intern(atoms, factorKey(x.Block.Func, t))
		}
		described.Terms = append(described.Terms, plan.Term{
			Scale: export(a.Of(t.Scale, nil)), Factor: export(a.Of(t.Factor(), x.Value)), Atom: atom,
		})
	}
	return described
}

func factorKey(f *ir.Func, t bounds.Term) string {
	key := f.Name
	for _, atom := range t.Atoms {
		key += fmt.Sprint(" ", atom.ID)
	}
	return key
}
