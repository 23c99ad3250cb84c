package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A hook is the body being given to a function that package launch only declares.
type hook struct {
	*launcher
	*ir.Builder
	args   []*ir.Value
	length int
}

type values = []*ir.Value

// A hookTable has, by name, functions that emit a body and return its results. Package launch says what they mean.
type hookTable map[string]func(h hook) values

var hookTables = []hookTable{
	commonHooks, nestHooks, teamHooks, sumHooks, scanHooks, filterHooks, ledgerHooks, squareHooks, transposeHooks, blockHooks,
}

var commonHooks = hookTable{
	"lane":       func(h hook) values { return h.place(ir.LaneID) },
	"laneCount":  func(h hook) values { return h.place(ir.LaneCount) },
	"group":      func(h hook) values { return h.place(ir.GroupID) },
	"groupCount": func(h hook) values { return h.place(ir.GroupCount) },
	"barrier":    func(h hook) values { h.Emit(ir.Barrier, ir.Void); return nil },

	"rangeLo":   hook.rangeLo,
	"rangeHi":   hook.rangeHi,
	"rangeWalk": func(h hook) values { return values{h.param(plan.RangeWalk, 0)} },
	"axisCount": func(h hook) values { return h.perAxis(len(h.loop.Axes), h.launchedCount) },
	"offerStatus": func(h hook) values {
		h.Emit(ir.AtomicMinU, ir.I64, element(h.Builder, h.param(plan.StatusAddr, 0), h.args[0], ir.I64.Size()), h.args[1])
		return nil
	},

	"axes":       func(h hook) values { return h.number(len(h.loop.Axes)) },
	"tileLanes":  func(h hook) values { return h.number(h.lanes) },
	"runLength":  func(h hook) values { return h.number(h.launcher.length) },
	"halfLength": func(h hook) values { return h.number(h.length / 2) },
	"wholeRuns":  func(h hook) values { return h.truth(h.whole) },
	"canFail":    func(h hook) values { return h.truth(h.canFail()) },
	"chained":    func(h hook) values { return h.truth(h.isChained()) },

	"startThread":    hook.startThread,
	"beginIteration": hook.beginIteration,
	"endIteration":   hook.endIteration,

	"iterate": hook.callIterate,
	"seed":    hook.callSeed,
	"combine": hook.callCombine,
	"fetch":   hook.fetch,
	"flush":   hook.flush,

	"partialBytes": func(h hook) values { return values{h.Long(h.partialSize())} },
	"newPartial":   func(h hook) values { return values{h.local("partial", h.partialSize())} },
	"toGroup":      func(h hook) values { return h.copy(h.inGroup(), h.partial()) },
	"fromGroup":    func(h hook) values { return h.copy(h.partial(), h.inGroup()) },
	"readPartial":  func(h hook) values { return h.copy(h.partial(), h.inBuffer(plan.PartialsIn)) },
	"writePartial": func(h hook) values { return h.copy(h.inBuffer(plan.PartialsOut), h.partial()) },
	"groupStopped": func(h hook) values { return values{h.inGroup().load(h.Builder, h.stoppedFlag())} },
	"setGroupStopped": func(h hook) values {
		h.inGroup().store(h.Builder, h.stoppedFlag(), h.args[1])
		return nil
	},
}

func (l *launcher) define(declared *ir.Func, length int) *ir.Func {
	f := declared.Clone(declared.Name)
	h := hook{l, ir.NewBuilder(f), f.Params, length}
	table := slices.IndexFunc(hookTables, func(t hookTable) bool { return t[f.Name] != nil })
	h.Return(hookTables[table][f.Name](h)...)
	return f
}

func (h hook) number(n int) values { return values{h.Long(int64(n))} }
func (h hook) truth(b bool) values { return values{h.Func.Bool(b)} }

// either emits a choice.
func (h hook) either(cond *ir.Value, yes, no func()) {
	arms, done := [2]*ir.Block{h.Func.NewBlock(), h.Func.NewBlock()}, h.Func.NewBlock()
	h.Branch(cond, arms[0], arms[1])
	for i, emit := range []func(){yes, no} {
		h.Block = arms[i]
		emit()
		h.Jump(done)
	}
	h.Block = done
}

func (h hook) param(kind plan.ParamKind, index int) *ir.Value {
	return h.launchParam(h.Builder, kind, index)
}

// perAxis chooses by the first argument, which is a constant once the hook is inlined.
func (h hook) perAxis(axes int, of func(axis int) *ir.Value) values {
	v := of(0)
	for axis := 1; axis < axes; axis++ {
		v = h.Op(ir.Select, h.Op(ir.Eq, h.args[0], h.Long(int64(axis))), of(axis), v)
	}
	return values{v}
}

func (h hook) place(op ir.Op) values {
	return h.perAxis(plan.MaxAxes, func(axis int) *ir.Value { return threadPlace(h.Builder, op, axis) })
}

func threadPlace(b *ir.Builder, op ir.Op, axis int) *ir.Value {
	v := b.Emit(op, ir.I32)
	v.Int = int64(axis)
	return b.Resize(v, ir.I64, false)
}

func (h hook) knownOr(known *int64, kind plan.ParamKind, axis int) *ir.Value {
	if known != nil {
		return h.Long(*known)
	}
	return h.param(kind, axis)
}

func (h hook) axisCount(axis int) *ir.Value {
	return h.knownOr(h.loop.Axes[axis].Count, plan.AxisCount, axis)
}

// counters gives those of the iteration whose numbers on the axes are the hook's first arguments.
func (h hook) counters() (counters values) {
	for k, axis := range h.loop.Axes {
		steps := h.Op(ir.Mul, h.numberOn(k), h.knownOr(axis.Step, plan.AxisStep, k))
		counter := h.Op(ir.Add, steps, h.knownOr(axis.Start, plan.AxisStart, k))
		counters = append(counters, h.Resize(counter, h.iterate.Params[k].Type, axis.Signed))
	}
	return counters
}

func (h hook) callIterate() values {
	args, rest := h.counters(), h.args[plan.MaxAxes:]
	if h.accumulates() {
		args = slices.Concat(args, rest[:1], h.orderArgs(rest[1], rest[2]))
	}
	if h.staged {
		args = append(args, rest[1:]...)
	}
	return h.Call(h.body, args...)
}

func (h hook) callSeed() values {
	if h.accumulates() {
		h.zero(h.args[0], h.fields)
		h.Call(h.seed, h.args...)
	}
	return nil
}

func (h hook) zero(p *ir.Value, fields []field) {
	for _, f := range fields {
		behind(h.Builder, p).store(h.Builder, f, h.Func.Const(f.typ, 0))
	}
}

func (h hook) callCombine() values {
	if h.accumulates() {
		return h.Call(h.combine, h.args...)
	}
	return values{h.Long(0), h.Long(0), h.Long(0)}
}

func (h hook) local(name string, size int64) *ir.Value {
	return h.EmitAux(ir.Local, ir.Ptr, &ir.Var{Kind: ir.Automatic, Name: name, Layout: &ir.Layout{Size: size}})
}

func (h hook) fetch() values {
	stage := h.local("element", h.windowPart(len(h.windows)))
	h.emptySlots(stage)
	h.clearWindows(stage)
	if h.staged {
		h.loadStreams(h.args[0], stage)
	}
	return values{stage}
}

func (h hook) flush() values {
	if h.storesAt != nil {
		h.runToGroup(h.args[1])
	} else if h.staged {
		h.storeStreams(h.args[0], h.args[1])
	}
	return nil
}

func (h hook) partialSize() int64 {
	if h.accumulates() {
		return h.loop.Partial.Size
	}
	return 0
}

func (h hook) behind(arg int) location { return behind(h.Builder, h.args[arg]) }

// The hooks that move a partial result take a number and then a pointer.

func (h hook) partial() location { return h.behind(1) }
func (h hook) inGroup() location { return inGroup(h.Builder, h.args[0], h.lanes) }

func (h hook) inBuffer(kind plan.ParamKind) location {
	return behind(h.Builder, element(h.Builder, h.param(kind, 0), h.args[0], h.partialSize()))
}

func (h hook) copy(dst, src location) values {
	copyFields(h.Builder, h.fields, dst, src)
	return nil
}
