package explain

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// data says what a loop needs on a device, as if it were the call's only one.
func (c *call) data(l *loop, sizes assignment) (all []Data) {
	if l.Plan.InOrder != "" {
		return nil
	}
	for k, r := range c.survey(l, sizes).regions {
		region := &l.Plan.Regions[k]
		o := l.operands[region.Input]
		if region.Target.Use&marshal.Follow == 0 {
			continue
		}
		behind := useBehind(l.Plan.Shapes, region.Target.Shape)
		d := Data{Name: o.String(), Bytes: r.bytes, objects: r.objects, Deep: behind != 0, Sent: true, Fetched: (region.Target.Use|behind)&marshal.Write != 0}
		private, made := c.made[d.Name]
		switch {
		case made && private:
			d.Sent, d.Fetched, d.Why = false, false, "private: it moves only if other code uses it"
		case made:
			d.Sent, d.Why = false, "made by the function, so it starts as zeros"
		case r.dense:
			d.Sent, d.Why = false, "it is overwritten"
		default:
			d.Why = describeUse(region)
		}
		switch {
		case behind&marshal.Write != 0:
			d.Why += ", with what it points to, which may be written"
		case d.Deep:
			d.Why += ", with what it points to"
		}
		if i := slices.IndexFunc(all, func(twin Data) bool { return twin.Name == d.Name }); i < 0 {
			all = append(all, d)
		} else {
			all[i] = join(all[i], d, l.Plan.Inputs[region.Input].Kind == plan.ConstantAddr)
		}
	}
	return all
}

// join is for regions of one name: pieces of constant data, or a slice that is both ranged over and indexed.
func join(a, b Data, apart bool) Data {
	if apart {
		a.Bytes += b.Bytes
		return a
	}
	a.Bytes, a.Sent, a.Deep = max(a.Bytes, b.Bytes), a.Sent || b.Sent, a.Deep || b.Deep
	if a.Fetched != b.Fetched {
		a.Fetched, a.Why = true, readAndWritten
	}
	return a
}

const readAndWritten = "read and written"

func describeUse(region *plan.Region) string {
	reads := func(a plan.Access) bool { return !a.Write || a.Update || a.Atomic || a.Operator != plan.NoOperator }
	switch {
	case region.Target.Use&marshal.Write == 0:
		return "only read"
	case len(region.Accesses) == 0 || slices.ContainsFunc(region.Accesses, reads):
		return readAndWritten
	}
	return "written, but the loop may skip some or stop early"
}

// useBehind is all that the loop does through the pointers in a shape, and those that they lead to.
func useBehind(shapes []marshal.Shape, first int) (use marshal.Use) {
	for reached, k := []int{first}, 0; k < len(reached); k++ {
		for _, slot := range shapes[reached[k]].Slots {
			use |= slot.Use
			leads := slot.Kind == marshal.Array || slot.Use != 0 && slot.Kind != marshal.Interface && slot.Kind != marshal.FuncValue
			if leads && !slices.Contains(reached, slot.Shape) {
				reached = append(reached, slot.Shape)
			}
		}
	}
	return use
}

// byValue names the numbers that the kernels take as parameters, apart from lengths.
func (l *loop) byValue() (names []string) {
	for _, p := range slices.Concat(l.Plan.General.Params, l.Plan.General.Spilled) {
		if p.Kind != plan.InputValue || l.Plan.Inputs[p.Index].Kind != plan.LoadBits {
			continue
		}
		if o := l.operands[p.Index]; o.typ != nil && !o.isLength() && !slices.Contains(names, o.String()) {
			names = append(names, o.String())
		}
	}
	return names
}
