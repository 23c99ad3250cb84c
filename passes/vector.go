package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	vectorBytes = 16
	lightValues = 100 // a longer iteration is limited by arithmetic, not by memory
	termsPerRun = 16  // enough to hide the cost of joining a group's results

	maxShiftedBytes = 256 // of a run that takes any alignment, all of which are in registers at once
)

// A streaming says how a unit's threads move runs of elements.
type streaming struct {
	run     int // the iterations that a thread takes at once, where it takes more than one
	streams []stream
	windows []window

	// If eager is set, elements may have less than 32 bits, and lie at any address: the kernels test alignment, instead of the host.
	eager bool
}

// A stream is an access whose consecutive iterations touch consecutive elements.
type stream struct {
	input  int
	offset int64 // of the first iteration's element or, if the counter's start is not known, of that for 0
	typ    ir.Type
	write  bool
	stage  int64 // where a run's elements wait
}

// isHeavy reports whether an iteration is too long to be worth repeating in a run.
func isHeavy(f *ir.Func) bool {
	for v := range f.Values() {
		if v.Op == ir.Local || v.Op == ir.Call || v.Op == ir.Thread || v.Op.Is(ir.Atomic) {
			return true
		}
	}
	loops := f.NaturalLoops(f.Dominators())
	return workOf(f) > lightValues || len(loops.Loops) > 0 || loops.Irreducible
}

func workOf(f *ir.Func) (work int) {
	for v := range f.Values() {
		if v.Op != ir.Input && !v.Op.Is(ir.Terminator) {
			work++
		}
	}
	return work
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
	if u.isOrdered() {
		if u.run = u.orderedRun(body); u.run == 1 {
			return
		}
	} else if u.accumulates() {
		u.run = termsPerRun
	}
	run := u.run
	variants := u.chooseStreams(body, run, true)
	if slices.ContainsFunc(variants, func(v *variant) bool { return v.strays }) || u.loadedBytes(u.run) > maxShiftedBytes {
		variants = u.chooseStreams(body, run, false)
	}
	if len(u.streams) == 0 {
		return
	}
	if !u.eager {
		for _, s := range u.streams {
			intern(&u.Plan.Guards, plan.Guard{Kind: plan.Aligned, Bound: u.bounds.Export(u.bounds.Number(s.offset)), Index: u.regionOf[s.input]})
		}
	}
	for i := range u.streams {
		u.streams[i].stage = u.streamAt(i)
	}
	for _, v := range variants {
		u.useStage(v)
	}
}

// chooseStreams finds the streams, and fits a run of the length given to them.
func (u *unit) chooseStreams(body *ir.Func, run int, eager bool) []*variant {
	u.streaming = streaming{run: run, eager: eager}
	variants := u.findVariants(body)
	if len(u.streams) > 0 {
		variants[0].windowed = u.findWindows(variants[0])
	}
	u.shortenRun(body)
	u.fitRun(body)
	return variants
}

// streamAt is where a stream's part of the stage starts.
func (u *unit) streamAt(index int) int64 {
	return int64(u.run) * (u.recordBytes() + int64(index)*ir.I64.Size())
}

// A variant is a function on its way to taking a stage, and the place of a fast one.
type variant struct {
	*ir.Func
	place    **ir.Func
	analysis *bounds.Analysis
	shared   values // its accesses to the caller's memory; without loops, no path takes them in another order
	staged   values
	streams  []int    // parallel to staged
	windowed []values // the stores for each of the unit's windows
	strays   bool     // other accesses move with the counter, and a long run would scatter them
}

// findVariants finds the streams of the iteration and of its terms, if it can have any.
func (u *unit) findVariants(body *ir.Func) []*variant {
	axis := u.loop.Axes[0]
	if len(u.loop.Axes) > 1 || u.fails[body].any && len(u.tables) == 0 && !u.isOrdered() || axis.Start == nil && !u.eager || axis.Step == nil || *axis.Step != 1 {
		return nil
	}
	variants := []*variant{u.newVariant(&u.fast, u.iterate)}
	if u.scan != nil {
		for i, l := range u.scan.levels {
			variants = append(variants, u.newVariant(&u.scan.levels[i].fast, l.terms))
		}
	}
	return variants
}

// newVariant copies the fast function or, failing that, the general one, and adds its streams to the unit's.
func (u *unit) newVariant(fast **ir.Func, general *ir.Func) *variant {
	from := cmp.Or(*fast, general)
	v := &variant{Func: from.Clone("fast"), place: fast}
	u.fails[v.Func] = u.fails[from]
	v.analysis = u.bounds.Analyze(v.Func, u.loop.Axes)
	fl := newFlow([]*ir.Func{v.Func}, nothingSelected)
	v.shared = slices.DeleteFunc(valuesIn(v.analysis.Dom.Order), func(x *ir.Value) bool { return !isAccess(x) || !fl.shared(x.Args[0]) })
	for _, s := range u.findStreams(v) {
		index := slices.Index(u.streams, s)
		if index < 0 || s.write { // stores keep their order
			index, u.streams = len(u.streams), append(u.streams, s)
		}
		v.streams = append(v.streams, index)
	}
	return v
}

func (u *unit) useStage(v *variant) {
	stage, at := v.NewParam(ir.Ptr, "stage"), v.NewParam(ir.I64, "at")
	ir.AtEntry(v.Func, func(b *ir.Builder) {
		for i, access := range v.staged {
			s := u.streams[v.streams[i]]
			access.Args[0], access.Aux = b.Offset(element(b, stage, at, s.typ.Size()), s.stage), nil
		}
	})
	for i, stores := range v.windowed {
		for _, store := range stores {
			u.storeInWindow(store, stage, i)
		}
	}
	opt.Simplify(v.Func)
	*v.place = v.Func
}

// element is the address of element number index, in an array of elements of this size.
func element(b *ir.Builder, array, index *ir.Value, size int64) *ir.Value {
	return b.Emit(ir.Offset, ir.Ptr, array, b.Op(ir.Mul, index, b.Long(size)))
}

// findStreams takes the loads that no store precedes, and the stores that only other streams follow.
func (u *unit) findStreams(f *variant) (streams []stream) {
	a, shared := f.analysis, f.shared
	asStream := func(v *ir.Value) (s stream, ok bool) {
		at, typ := addressOf(a, v.Args[0]), v.Moved()
		if !v.IsPlainAccess() || at.root.Op != ir.Input || len(at.Terms) != 1 || !onlyCounters(a, at.Pattern) || !dominatesReturns(a.Dom, v.Block) {
			return s, false
		}
		base, constantBase := at.Base.Number()
		scale, constantScale := at.Terms[0].Scale.Number()
		s = stream{input: inputIndex(at.root), offset: base, typ: typ, write: v.Op == ir.Store}
		if start := u.loop.Axes[0].Start; start != nil {
			s.offset += scale * *start
		}
		return s, constantBase && constantScale && scale == typ.Size() && u.suitsVectors(v) && (u.eager || s.offset%vectorBytes == 0)
	}
	for i, v := range shared {
		s, ok := asStream(v)
		if s.write {
			ok = ok && !slices.ContainsFunc(shared[i+1:], func(later *ir.Value) bool {
				_, isStream := asStream(later)
				return (!isStream || later.Op == ir.Load) && !u.keptApart(later, v)
			})
		} else {
			ok = ok && !slices.ContainsFunc(shared[:i], func(earlier *ir.Value) bool { return earlier.Op == ir.Store && !u.keptApart(v, earlier) })
		}
		if ok {
			f.staged, streams = append(f.staged, v), append(streams, s)
		} else if counterTerms(a, addressOf(a, v.Args[0]).Pattern) > 0 {
			f.strays = true
		}
	}
	return streams
}

// keptApart reports whether the host makes sure that the memory of an access is not written by a store.
func (u *unit) keptApart(access, store *ir.Value) bool {
	read, _ := split(access.Args[0])
	written, _ := split(store.Args[0])
	return read.Op == ir.Input && written.Op == ir.Input && slices.Contains(u.Plan.Scan.Apart, u.regionPair(read, written))
}
