package passes

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// describeRegions says, for each pointer that the host hands to the kernels,
// what they do with it. The host sends no more than that, and sees from it
// whether overlapping arguments make iterations meet.
func describeRegions(u *unit) {
	usage := findUsage(u)
	shapes := newShapeTable(usage)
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
			described := u.describe(x, &atoms)
			if !slices.ContainsFunc(region.Accesses, func(a plan.Access) bool { return reflect.DeepEqual(a, described) }) {
				region.Accesses = append(region.Accesses, described)
			}
		}
		u.regionOf[index] = len(u.Plan.Regions)
		u.Plan.Regions = append(u.Plan.Regions, region)
	}
	if u.accumulates() {
		u.Plan.Partial = shapes.of(u.loop.Partial)
	}
	u.Plan.Shapes = shapes.shapes
}

// describe numbers the factors that are not counters by their place in atoms.
func (u *unit) describe(x *access, atoms *[]string) plan.Access {
	a, export := u.analyses[x.Block.Func], u.bounds.Export
	described := plan.Access{
		Write: x.Op == ir.Store, Always: x.always, Update: x.update, Size: x.size,
		Base: export(a.Of(x.Base, nil)), Extent: export(a.Sum(x.offsets, x.Value)),
	}
	for _, t := range x.Terms {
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
