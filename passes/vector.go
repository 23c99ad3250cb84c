package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	vectorBytes = 16
	lightValues = 100 // a longer iteration is limited by arithmetic, not by memory
	termsPerRun = 16  // enough to hide the cost of joining a group's results
)

// A stream is an access whose consecutive iterations touch consecutive elements.
type stream struct {
	input  int
	offset int64 // of the first iteration's element
	typ    ir.Type
	write  bool
	stage  int64 // where a run's elements wait
}

// isHeavy reports whether an iteration is too long to be worth repeating in a run.
func isHeavy(f *ir.Func) bool {
	work := 0
	for v := range f.Values() {
		if v.Op == ir.Local || v.Op == ir.Call || v.Op == ir.Thread || v.Op.Is(ir.Atomic) {
			return true
		}
		if v.Op != ir.Input && !v.Op.Is(ir.Terminator) {
			work++
		}
	}
	loops := f.NaturalLoops(f.Dominators())
	return work > lightValues || len(loops.Loops) > 0 || loops.Irreducible
}

// stageVectors has the fast variant of a light iteration keep its streams in a
// stage, which a thread fills and empties 16 bytes at a time for a whole run.
// Iterations are independent, so only the order within one has to be kept.
func stageVectors(u *unit) {
	u.run = 1
	body := cmp.Or(u.fast, u.iterate)
	if isHeavy(body) || u.accumulates() && (isHeavy(u.combine) || u.fails[u.combine].any) {
		return
	}
	if u.accumulates() {
		u.run = termsPerRun
	}
	axis := u.loop.Axes[0]
	if len(u.loop.Axes) > 1 || u.fails[body].any || axis.Start == nil || axis.Step == nil || *axis.Step != 1 {
		return
	}
	fast := body.Clone("fast")
	var staged []*ir.Value
	if staged, u.streams = u.findStreams(fast); len(staged) == 0 {
		return
	}
	for _, s := range u.streams {
		u.run = max(u.run, int(vectorBytes/s.typ.Size()))
		intern(&u.Plan.Guards, plan.Guard{Kind: plan.Aligned, Bound: u.bounds.Export(u.bounds.Number(s.offset)), Index: u.regionOf[s.input]})
	}
	stage, at := fast.NewParam(ir.Ptr, "stage"), fast.NewParam(ir.I64, "at")
	atEntry(fast, func(b *ir.Builder) {
		for i, v := range staged {
			s := &u.streams[i]
			s.stage = int64(i*u.run) * ir.I64.Size()
			v.Args[0], v.Aux = b.Offset(element(b, stage, at, s.typ.Size()), s.stage), nil
		}
	})
	opt.Simplify(fast)
	u.fast = fast
}

// element is the address of element number index, in an array of elements of this size.
func element(b *ir.Builder, array, index *ir.Value, size int64) *ir.Value {
	return b.Emit(ir.Offset, ir.Ptr, array, b.Op(ir.Mul, index, b.Long(size)))
}

// findStreams takes the loads that no store precedes, and the stores that only other streams follow.
func (u *unit) findStreams(f *ir.Func) (staged []*ir.Value, streams []stream) {
	a := u.bounds.Analyze(f, u.loop.Axes)
	asStream := func(v *ir.Value) (s stream, ok bool) {
		at, typ := addressOf(a, v.Args[0]), accessType(v)
		if at.root.Op != ir.Input || len(at.Terms) != 1 || !onlyCounters(a, at.Pattern) || !dominatesReturns(a.Dom, v.Block) {
			return s, false
		}
		base, constantBase := at.Base.Number()
		scale, constantScale := at.Terms[0].Scale.Number()
		s = stream{input: inputIndex(at.root), offset: base + scale**u.loop.Axes[0].Start, typ: typ, write: v.Op == ir.Store}
		return s, constantBase && constantScale && scale == typ.Size() && (ir.Words | ir.Floats).Has(typ) && s.offset%vectorBytes == 0
	}
	var shared []*ir.Value
	fl := newFlow([]*ir.Func{f}, nothingSelected)
	for _, b := range a.Dom.Order {
		for _, v := range b.Values {
			if isAccess(v) && fl.shared(v.Args[0]) {
				shared = append(shared, v)
			}
		}
	}
	lastOther := -1
	for i, v := range shared {
		if _, ok := asStream(v); !ok || v.Op == ir.Load {
			lastOther = i
		}
	}
	for i, v := range shared {
		afterStore := slices.ContainsFunc(shared[:i], func(v *ir.Value) bool { return v.Op == ir.Store })
		if s, ok := asStream(v); ok && (s.write && i > lastOther || !s.write && !afterStore) {
			staged, streams = append(staged, v), append(streams, s)
		}
	}
	return staged, streams
}

// moveStreams emits the vector loads, or the vector stores, of the run that starts at iteration first.
func (u *unit) moveStreams(b *ir.Builder, first, stage *ir.Value, write bool) {
	for _, s := range u.streams {
		if s.write != write {
			continue
		}
		size := s.typ.Size()
		array := b.EmitAux(ir.Input, ir.Ptr, u.source(plan.InputValue, s.input))
		array.Name = u.inputs[s.input].name
		start, word := element(b, array, first, size), ir.IntOfSize(size)
		for done := int64(0); done < int64(u.run)*size; done += vectorBytes {
			memory := b.Offset(start, s.offset+done)
			waiting := func(part int64) *ir.Value { return b.Offset(stage, s.stage+done+part*size) }
			if write {
				args := []*ir.Value{memory}
				for part := range vectorBytes / size {
					args = append(args, reinterpret(b, b.Emit(ir.Load, s.typ, waiting(part)), word))
				}
				b.Emit(ir.StoreVec, ir.Void, args...)
				continue
			}
			vector := b.Emit(ir.LoadVec, ir.Tuple, memory)
			vector.Int = vectorBytes / size
			for part := range vector.Int {
				b.Emit(ir.Store, ir.Void, waiting(part), reinterpret(b, b.Extract(vector, word, int(part)), s.typ))
			}
		}
	}
}

// reinterpret gives the bits of v the type t, of the same size.
func reinterpret(b *ir.Builder, v *ir.Value, t ir.Type) *ir.Value {
	if v.Type == t {
		return v
	}
	return b.Emit(ir.Bitcast, t, v)
}
