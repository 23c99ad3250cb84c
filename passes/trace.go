package passes

import (
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bytecode"
	"github.com/gokernel/gokernel/runtime/plan"
)

// writeTrace gives GOKERNEL_CHECK a program that finds the races which only the data shows, if there can be any.
func writeTrace(u *unit) {
	if u.loop.Unchecked {
		return
	}
	loop := &bytecode.Loop{Inner: u.turnsWrite(), Orders: ordersAccesses, RegionOf: u.regionOf, Pos: u.visible}
	if loop.Watched = u.suspects(loop.Inner); len(loop.Watched) == 0 {
		return
	}
	loop.Wholes = u.mapWrites()
	for _, elem := range u.loop.Filters {
		loop.ElemBytes = append(loop.ElemBytes, elem.Size)
	}
	u.driveTrace(loop)
	u.Plan.Trace = bytecode.Compile(loop).Text()
}

// turnsWrite reports whether threads may share a marked inner loop that stores to the caller's memory.
func (u *unit) turnsWrite() bool {
	if !u.shares {
		return false
	}
	jobs, _ := findJobs(u.iterate)
	return slices.ContainsFunc(jobs, func(j job) bool {
		return slices.ContainsFunc(j.values(), func(v *ir.Value) bool { return v.Op == ir.Store && u.flow.writesShared(v) })
	})
}

// suspects is the accesses that may race, as far as the compiler can tell. The host's survey knows nothing of inner loops.
func (u *unit) suspects(inner bool) map[*ir.Value]bool {
	accesses := slices.DeleteFunc(slices.Clone(u.accesses), func(x *access) bool { return inTally(x.Value) })
	suspects, accumulated := map[*ir.Value]bool{}, u.exposedTypes()
	for _, w := range accesses {
		if !u.isDescribed(w) && slices.Contains(accumulated, w.Moved()) {
			suspects[w.Value] = true
		}
		if !writesMemory(w.Value) {
			continue
		}
		for _, x := range accesses {
			if w.MayMeet(x.Value) && !mayShare(w, x) && (inner || !u.provedApart(w, x)) {
				suspects[w.Value], suspects[x.Value] = true, true
			}
		}
	}
	return suspects
}

// mapWrites gives, for each store to an entry of a map, the address of the map's pointer to its entries.
// Go takes a map for one piece of memory, whatever the keys.
func (u *unit) mapWrites() map[*ir.Value]*ir.Value {
	wholes := map[*ir.Value]*ir.Value{}
	for _, w := range u.accesses {
		if w.Op == ir.Store && w.root.Op == ir.Load && inRuntime(w.root.Pos) && strings.HasSuffix(w.root.Ref().Field, ".entries") {
			wholes[w.Value] = w.root.Args[0]
		}
	}
	return wholes
}

// exposedTypes lists those in the loop's accumulators, if a pointer may lead to one.
func (u *unit) exposedTypes() (types []ir.Type) {
	if !u.loop.Exposed {
		return nil
	}
	for _, f := range slices.Concat([]*ir.Func{u.seed}, u.scan.roots()) {
		for v := range f.Values() {
			if v.Op == ir.Store {
				intern(&types, v.Moved())
			}
		}
	}
	return types
}

// mayShare reports whether iterations are allowed to meet in the write w and in x.
func mayShare(w, x *access) bool {
	return w.Op.Is(ir.Atomic) && x.Op.Is(ir.Atomic) || w.Op == ir.Accumulate && w.Operator() == x.Operator() && w.size == x.size
}

// provedApart reports whether two iterations cannot meet in x and y, unless the host runs the loop in order.
func (u *unit) provedApart(x, y *access) bool {
	switch {
	case !u.isDescribed(x) || !u.isDescribed(y):
		return false
	case inputIndex(x.root) != inputIndex(y.root) || x.Op == ir.Accumulate || y.Op == ir.Accumulate:
		return true
	}
	return len(u.loop.Axes) == 1 && x.Block.Func == u.iterate && u.keepToStride(x, y)
}

// ordersAccesses reports whether an atomic operation is the author's, rather than one that the device's runtime makes for itself.
func ordersAccesses(atomic *ir.Value) bool {
	return atomic.Pos == nil || !inRuntime(atomic.Pos) && !inRuntime(atomic.Pos.Caller)
}

func inRuntime(p *ir.Pos) bool { return p != nil && p.Hidden && p.IsValid() }

// inTally reports whether an access is to the table that stands for a map's histogram.
func inTally(v *ir.Value) bool {
	return isLink(v) || slices.ContainsFunc(ir.Origins(v.Args[0]), isLink)
}

// isLink reports whether v is one of the atomic operations by which threads find their way in such a table.
func isLink(v *ir.Value) bool { return v.Op.Is(ir.Atomic) && !ordersAccesses(v) }

// driveTrace makes the functions that do for a trace what package launch does for a kernel.
// Its state is a thread, the header of a heap, a partial result and a running state.
func (u *unit) driveTrace(loop *bytecode.Loop) {
	reserve := func(size int64) func(*ir.Builder) *ir.Value {
		at := loop.StateBytes
		loop.StateBytes += arith.RoundUp(size, ir.I64.Size())
		return func(b *ir.Builder) *ir.Value { return b.Offset(b.Emit(ir.Thread, ir.Ptr), at) }
	}
	begin, each := ir.NewBuilder(&ir.Func{Name: "begin"}), ir.NewBuilder(&ir.Func{Name: "each"})
	if len(slices.Collect(u.values(ir.Thread))) > 0 {
		reserve(u.threadBytes())
		begin.Call(u.runtime("Start"), begin.Long(0), begin.Long(0), reserve(plan.HeapHeaderSize)(begin))
	}
	loop.Begin, loop.Iterate = begin.Func, u.iterate
	if u.accumulates() {
		var args values
		for _, counter := range u.iterate.Params[:len(u.loop.Axes)] {
			args = append(args, each.Func.NewParam(counter.Type, counter.Name))
		}
		partial := reserve(u.loop.Partial.Size)
		seeder := each
		if len(u.loop.Speculated) > 0 { // only a partial result that runs on skips what the plain loop does
			seeder = begin
		}
		seeder.Call(u.seed, partial(seeder))
		args = append(args, partial(each))
		if u.scan != nil {
			running := reserve(u.scan.State.Size)
			begin.Call(u.scan.start, running(begin))
			args = append(args, running(each), running(each))
		}
		each.Call(u.iterate, args...)
		each.Return()
		loop.Iterate = each.Func
	}
	begin.Return()
}
