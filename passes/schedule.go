package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	minLanes       = 2
	maxLanes       = 256
	maxGroupBytes  = 10 << 10 // under a third of what OpenCL promises: Oclgrind adds up the needs of a loop's three kernels
	maxPartialSize = maxGroupBytes / minLanes
	foldRun        = 4
)

// schedule makes the kernels: functions of package launch, bound to this loop.
func schedule(u *unit) {
	shape := launcher{unit: u, lanes: maxLanes, driver: [...]string{1: "Line", 2: "Plane", 3: "Volume"}[len(u.loop.Axes)], leaf: "Term"}
	if u.accumulates() {
		size := u.loop.Partial.Size
		if size > maxPartialSize {
			u.refuse(nil, "the loop's accumulators take %d bytes, more than the %d that gokernel can regroup; split the loop", size, maxPartialSize)
			return
		}
		for shape.lanes > minLanes && int64(shape.lanes)*(size+u.stateBytes()) > maxGroupBytes {
			shape.lanes /= 2
		}
		shape.driver, shape.fields = "Tiles", u.fieldsBehind(u.isPartial, size)
		shape.takeGroup(shape.stoppedFlag().end() * int64(shape.lanes))
	}
	ordered := shape
	ordered.laySums()

	general := ordered.running(u.iterate)
	if u.fast == nil {
		general.useGroup()
	}
	kernels := []kernel{general.kernel("", &u.Plan.General)}
	if u.fast != nil {
		kernels = append(kernels, ordered.runningFast(u.fast).fastKernel())
	}
	if u.accumulates() {
		fold := shape
		fold.leaf, fold.length = "Earlier", min(u.run, foldRun)
		kernels = append(kernels, fold.kernel("_fold", &u.Plan.Fold))
	}
	u.kernels = slices.Concat(kernels, ordered.orderKernels(), shape.teamKernels())
	for _, f := range u.callees() {
		f.FastMath = u.loop.FastMath
	}
}

// A launcher holds the choices that make one kernel out of package launch.
type launcher struct {
	*unit
	driver, leaf string   // the functions for the whole kernel, and for each place in a run
	body         *ir.Func // the iteration; nil for a fold
	lanes        int
	length       int  // of a run
	whole        bool // no run or tile is cut short
	staged       bool // body takes a stage
	crosswise    bool // as in plan.Kernel
	fields       []field
	groupBytes   int64     // taken so far
	blocking     *blocking // for the driver Blocks
	instances    map[instance]*ir.Func
	sums
	transposition
}

// running is l for a general body.
func (l launcher) running(body *ir.Func) *launcher {
	l.body, l.length = body, 1
	if l.accumulates() {
		l.length = l.run // the tiles of all kernels are of one size
	}
	return &l
}

// runningFast is l for a body that only gets whole runs.
func (l launcher) runningFast(body *ir.Func) *launcher {
	l.body, l.length, l.whole, l.staged = body, l.run, true, len(l.streams) > 0
	return &l
}

// takeGroup reserves group memory, aligned for any type, and returns its offset.
func (l *launcher) takeGroup(bytes int64) int64 {
	offset := arith.RoundUp(l.groupBytes, vectorBytes)
	l.groupBytes = offset + bytes
	return offset
}

func (l *launcher) canFail() bool { return l.fails[l.body].any }

func (l *launcher) isChained() bool { return !l.accumulates() || l.loop.Exact && l.leaf == "Term" }

// isStandby reports whether l is for a loop whose fast kernel mostly leaves it one tile. It had better be short than quick.
func (l *launcher) isStandby() bool {
	return (l.isOrdered() || l.accumulates() && l.eager && l.streams != nil) && l.fast != nil && !l.whole
}

func (l *launcher) kernel(suffix string, described *plan.Kernel) kernel {
	l.instances, l.crosswise = map[instance]*ir.Func{}, l.isCrosswise()
	f := l.instantiate(l.loop.Library[l.driver], l.length).Clone(l.loop.Name + suffix)
	calls.Flatten(f, l.callees()...)
	if l.isOrdered() && !l.isStandby() && opt.Unroll(f) { // so that the records of a run can be in registers
		opt.Simplify(f)
	}
	partials, running := l.fails[l.combine], failures{}
	if l.scan != nil { // also for the fold, by which the runtime knows of any combiner that can panic
		running = l.fails[l.scan.combine]
	}
	f.Lanes, f.GroupBytes, f.FastMath = l.lanes, l.groupBytes, l.loop.FastMath
	f.Groups = l.residentGroups()
	*described = plan.Kernel{
		Name: f.Name, Lanes: l.lanes, Run: l.length, Heavy: isHeavy(cmp.Or(l.body, l.combine)) || l.needsUnseen, Crosswise: l.crosswise,
		Fails:      l.canFail() || partials.any || running.any && l.levels != nil,
		Speculates: l.fails[l.body].speculated || partials.panics || running.panics,
	}
	return kernel{f, described}
}

// useGroup spends group memory on the speed of the kernel that does most of the iterations.
func (l *launcher) useGroup() {
	l.packInGroup()
	l.transposeInGroup()
}

func (l *launcher) fastKernel() kernel {
	if l.useGroup(); !l.isOrdered() {
		return l.kernel("_fast", &l.Plan.Fast)
	}
	return l.prefixedKernel("fast__", &l.Plan.Fast)
}

// prefixedKernel is for a loop's further kernels: Oclgrind charges a kernel for the group memory of all those whose names start with its own.
func (l *launcher) prefixedKernel(prefix string, described *plan.Kernel) kernel {
	k := l.kernel("", described)
	k.Name = prefix + k.Name
	described.Name = k.Name
	return k
}

// stoppedFlag follows a partial result in group memory.
func (l *launcher) stoppedFlag() field { return field{l.loop.Partial.Size, ir.Bool} }

// An instance is a function of package launch, as one kernel binds it.
type instance struct {
	*launcher
	*ir.Func
	length int
}

// instantiate binds each instance once, so that it is also simplified once, however many calls lead to it.
func (l *launcher) instantiate(f *ir.Func, length int) *ir.Func {
	key := instance{l, f, length}
	if l.instances[key] == nil {
		l.instances[key] = l.bind(f, length)
	}
	return l.instances[key]
}

// bind copies a function of package launch, with what it calls, and
// gives the hooks their bodies. Length is that of the run which f takes.
func (l *launcher) bind(f *ir.Func, length int) *ir.Func {
	switch {
	case f.Name == "take" && length == 1:
		f = l.loop.Library[l.leaf]
	case f.Name == "take" && l.isStandby() && l.isChained():
		f = l.loop.Library["Sequence"]
	case f.Name == "take":
		f = l.loop.Library["Double"]
	case f.Name == "takeHalf":
		return l.instantiate(l.loop.Library["take"], length/2)
	case f.Name == "interleave" && l.termsAt != 0:
		f = l.loop.Library["Interleave"]
	case f.Name == "joinSquare" && l.joinsSquare():
		f = l.loop.Library["Square"]
	case f.Name == "scanLower" && l.level > 0:
		return l.onLevel(l.level-1).instantiate(l.pick("ScanRun", "ScanOnce"), length)
	case f.Name == "packLower" && l.filter > 0:
		return l.onFilter(l.filter-1).instantiate(l.pick("PackRun", "PackOnce"), length)
	case len(f.Blocks) == 0:
		return l.define(f, length)
	}
	f = f.Clone(f.Name)
	for v := range f.Values() {
		v.Pos = nil // comments in kernels quote the user's code only
		if v.Op == ir.Call {
			v.Aux = l.instantiate(v.Callee(), length)
		}
	}
	return f
}
