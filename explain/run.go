package explain

import (
	"go/types"
	"math"
	"slices"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/footprint"
	"github.com/gokernel/gokernel/runtime/placement"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A run is what the runtime would find on surveying a loop, in a call of some sizes whose arguments do not overlap.
type run struct {
	job     placement.Job
	times   float64 // that the host runs the loop
	regions []region
}

// on is its time in nanoseconds.
func (r *run) on(d *Device) float64 {
	if r.times == 0 {
		return 0
	}
	return r.times * float64(d.Rates.Predict(&r.job).Total())
}

type region struct {
	bytes   int64
	length  int64 // the least at which no index is out of range
	objects int64 // that it points to
	dense   bool  // its old contents do not matter
	whole   bool  // data choose among all its elements, whose number is not among the sizes
}

// ample is the length of a slice of which it is only known that the loop does not run off its end.
const ample = 2 * maxSize

func (o operand) unknownLength() int64 {
	if o.standard {
		return 100 // a table, whose size is not the caller's to choose
	}
	return ample
}

func (c *call) calculator(l *loop, sizes assignment) *calculator {
	return &calculator{info: c.unit.Info, loop: l, sizes: sizes, counters: map[string]float64{}}
}

func (c *calculator) axis(counter outline.Counter) footprint.Axis {
	from, to, step := c.valueOr(counter.From, 0), c.value(counter.To), c.valueOr(counter.Step, 1)
	if counter.Down {
		step = -step
	}
	if counter.Inclusive {
		to += math.Copysign(1, step)
	}
	if step == 0 {
		return footprint.Axis{}
	}
	return footprint.Axis{Start: clamp(from), Step: clamp(step), Count: max(0, clamp(math.Ceil((to-from)/step)))}
}

// repetitions is how often the loops around the kernel loop run it.
func (c *calculator) repetitions() (times float64, guessed bool) {
	times = 1
	for _, counter := range c.loop.Around {
		if counter.To == nil {
			guessed = true
			continue
		}
		a := c.axis(counter)
		times *= float64(a.Count)
		c.counters[counter.Name] = float64(a.Start) + float64(a.Step)*float64(a.Count/2)
	}
	return times, guessed
}

func (c *call) survey(l *loop, sizes assignment) run {
	calc := c.calculator(l, sizes)
	times, guessed := calc.repetitions()
	var axes []footprint.Axis
	var counters []plan.Interval
	iterations := 1.0
	for _, counter := range l.Counters {
		a := calc.axis(counter)
		iterations *= float64(a.Count)
		axes, counters = append(axes, a), append(counters, plan.Progression(a.Start, a.Step, max(a.Count, 1)))
	}
	r := run{times: times, regions: make([]region, len(l.Plan.Regions))}
	if iterations == 0 {
		return run{regions: r.regions}
	}
	bounds := plan.Evaluate(nil, l.Plan.Bounds, calc.inputs(), counters)
	r.job = placement.NewJob(&l.Plan, bounds, int(min(clamp(iterations), math.MaxInt)))
	r.job.Guessed = r.job.Guessed || guessed

	objects := calc.objects()
	touched := footprint.New(l.Plan.Regions, objects, bounds, axes)
	for k, object := range objects {
		extent := touched.Extent(k)
		size := max(l.Plan.Shapes[l.Plan.Regions[k].Target.Shape].Size, 1)
		r.regions[k] = region{
			bytes: extent.Hi - extent.Lo, length: (extent.Hi - object.Lo + size - 1) / size, objects: placement.TrafficOf(&l.Plan, touched, k).Objects,
			dense: touched.Dense(k) && runsToEnd(&l.Plan), whole: extent.Hi-extent.Lo >= math.MaxInt32 && object.Hi-object.Lo >= ample,
		}
		r.job.Touched += r.regions[k].bytes
	}
	return r
}

// runsToEnd reports whether a loop whose guards hold can neither fail nor be taken back.
func runsToEnd(p *plan.Loop) bool {
	fails := p.Fold.Fails || p.General.Fails && (p.Fast.Name == "" || p.Fast.Fails)
	return !fails && !p.Heap && !p.Recursive && !p.Unfit && len(p.Types)+len(p.Funcs) == 0
}

func (c *calculator) inputs() []plan.Interval {
	inputs := slices.Repeat([]plan.Interval{plan.Everything}, len(c.loop.operands))
	for k, o := range c.loop.operands {
		if !isBasic(o.typ, types.IsInteger) || c.loop.Plan.Inputs[k].Kind != plan.LoadBits {
			continue
		}
		if value, ok := c.known(o.expr); ok {
			inputs[k] = plan.Point(value)
		} else if o.isLength() {
			inputs[k] = plan.Point(o.unknownLength())
		}
	}
	return inputs
}

// objects lays the regions out one after another.
func (c *calculator) objects() []footprint.Span {
	const most = 1 << 50
	objects, p := make([]footprint.Span, len(c.loop.Plan.Regions)), &c.loop.Plan
	var at int64
	for k, region := range p.Regions {
		count := int64(1)
		if in := p.Inputs[region.Input]; in.Kind == plan.ConstantAddr {
			count = int64(len(p.Constants[in.Index])) / max(p.Shapes[region.Target.Shape].Size, 1)
		} else if region.Target.Kind != marshal.Pointer {
			var ok bool
			if count, ok = c.known(builtinCall("len", c.loop.operands[region.Input].expr)); !ok {
				count = c.loop.operands[region.Input].unknownLength()
			}
		}
		objects[k] = footprint.Span{Lo: at, Hi: at + int64(max(0, min(float64(count)*float64(p.Shapes[region.Target.Shape].Size), most)))}
		at = objects[k].Hi
	}
	return objects
}

// inputsOf lists the inputs from which some Bounds are computed.
func inputsOf(p *plan.Loop, bounds ...int) (inputs []int) {
	seen := map[int]bool{}
	for ; len(bounds) > 0; bounds = bounds[1:] {
		if seen[bounds[0]] {
			continue
		}
		b := p.Bounds[bounds[0]]
		if seen[bounds[0]] = true; b.Op == plan.InputOf {
			inputs = append(inputs, int(b.N))
		}
		for _, operand := range b.Operands() {
			bounds = append(bounds, *operand)
		}
	}
	return inputs
}
