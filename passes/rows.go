package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/opt"
)

const (
	maxRowValues = 48 // in a loop that is copied for each element of a batch
	maxRows      = 2  // in one loop; each takes registers for a batch
	maxRowLoops  = 4  // in one kernel

	// A thread asks for this much of its row at once, so that little depends on the cache keeping a line for every thread.
	batchBytes = 64
)

// loadRowsAsVectors serves the inner loops in which each thread reads a row of its own. Such a
// load costs a warp a trip to the cache for every thread, however few bytes it takes.
func loadRowsAsVectors(u *unit) {
	if len(u.loop.Axes) > 1 {
		return // neighbouring threads mostly share their rows
	}
	for _, k := range u.kernels {
		if k.plan == &u.Plan.Fast || k.plan == &u.Plan.General && u.fast == nil {
			batchRowLoops(k.Func)
		}
	}
}

func batchRowLoops(f *ir.Func) {
	done := map[*ir.Block]bool{}
	for len(done) < maxRowLoops {
		r := findRowLoop(f, done)
		if r == nil {
			break
		}
		done[r.Header] = true
		opt.Precede(r.NaturalLoop, r.exit, r.untilAligned(), r.batch(batchBytes), r.batch(vectorBytes))
	}
	if len(done) > 0 {
		opt.Simplify(f)
	}
}

// A rowLoop counts by ones while tested < limit, and on every whole trip loads the next element of some rows.
type rowLoop struct {
	*ir.NaturalLoop
	a             *bounds.Analysis
	exit          *ir.Block
	counter       *ir.Value
	tested, limit *ir.Value
	less          ir.Op // with or without a sign
	rows          values
}

func findRowLoop(f *ir.Func, done map[*ir.Block]bool) *rowLoop {
	a := bounds.NewTable(nil, nil).Analyze(f, nil)
	for _, loop := range a.Loops.Loops {
		r := &rowLoop{NaturalLoop: loop, a: a}
		if !done[loop.Header] && len(loop.Children) == 0 && len(loop.Latches) == 1 && r.findCounter() && r.findRows() {
			return r
		}
	}
	return nil
}

func (r *rowLoop) findCounter() bool {
	exits := slices.DeleteFunc(slices.Clone(r.Blocks), func(b *ir.Block) bool {
		return !slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !r.Contains(s) })
	})
	if len(exits) != 1 || !r.onEveryTrip(exits[0]) {
		return false
	}
	r.exit = exits[0]
	cond := r.exit.End().Args[0]
	if cond.Op != ir.LtS && cond.Op != ir.LtU || !r.Contains(r.exit.Succs[0]) {
		return false
	}
	r.less, r.tested, r.limit = cond.Op, cond.Args[0], cond.Args[1]
	if r.counter = r.tested; r.tested.Op == ir.Add && r.tested.Args[1].IsConst(1) {
		r.counter = r.tested.Args[0]
	}
	if r.counter.Op != ir.Phi || r.counter.Block != r.Header || r.counter.Type != ir.I64 || !r.isFixed(r.limit) {
		return false
	}
	next := r.counter.Args[r.Header.PredIndex(r.Latches[0])]
	return next.Op == ir.Add && next.Args[0] == r.counter && next.Args[1].IsConst(1)
}

func (r *rowLoop) onEveryTrip(b *ir.Block) bool { return r.a.Dom.Dominates(b, r.Latches[0]) }

// isFixed reports whether v is the same on all trips, and can be computed anywhere.
func (r *rowLoop) isFixed(v *ir.Value) bool {
	return !r.Contains(v.Block) ||
		v.Op.Is(ir.Pure) && !v.Op.Is(ir.Partial) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !r.isFixed(arg) })
}

// findRows fails if anything in the loop could change a row.
func (r *rowLoop) findRows() bool {
	size := 0
	for _, b := range r.Blocks {
		size += len(b.Values)
	}
	if size > maxRowValues {
		return false
	}
	for _, b := range r.Blocks {
		for _, v := range b.Values {
			switch {
			case v.HasTable(), v.Op.Is(ir.Terminator):
			case v.Op.Is(ir.Effect), v.Op == ir.LoadVec, v.Op == ir.Local:
				return false
			case v.Op == ir.Load && r.isRow(v):
				r.rows = append(r.rows, v)
			}
		}
	}
	return 0 < len(r.rows) && len(r.rows) <= maxRows
}

func (r *rowLoop) isRow(load *ir.Value) bool {
	size := load.Type.Size()
	if load.Ref() == nil || !(ir.Words | ir.Floats).Has(load.Type) || !r.onEveryTrip(load.Block) ||
		len(r.rows) > 0 && r.rows[0].Type.Size() != size || slices.ContainsFunc(ir.Origins(load.Args[0]), isLocal) {
		return false
	}
	root, offsets := split(load.Args[0])
	start := bounds.Poly{{Coefficient: -size, Atoms: values{r.counter}}}
	for _, offset := range offsets {
		start = start.Plus(r.a.Poly(offset))
	}
	parts := values{root}
	for _, m := range start {
		parts = append(parts, m.Atoms...)
	}
	return !slices.ContainsFunc(parts, func(v *ir.Value) bool { return !r.isFixed(v) }) && r.canRestate(load.Args[0]) && differsByLane(parts)
}

func differsByLane(work values) bool {
	seen := map[*ir.Value]bool{}
	for ; len(work) > 0; work = work[1:] {
		if v := work[0]; v.Op == ir.LaneID {
			return true
		} else if !seen[v] {
			seen[v], work = true, append(work, v.Args...)
		}
	}
	return false
}

func (r *rowLoop) canRestate(v *ir.Value) bool {
	return v == r.counter || r.isFixed(v) ||
		v.Op.Is(ir.Pure) && !v.Op.Is(ir.Partial) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !r.canRestate(arg) })
}

// restate computes v before a trip starts.
func (r *rowLoop) restate(b *ir.Builder, v *ir.Value) *ir.Value {
	if v == r.counter || !r.Contains(v.Block) {
		return v
	}
	args := make(values, len(v.Args))
	for i, arg := range v.Args {
		args[i] = r.restate(b, arg)
	}
	w := b.EmitAux(v.Op, v.Type, v.Aux, args...)
	w.Int = v.Int
	return w
}

func (r *rowLoop) isAligned(b *ir.Builder, row *ir.Value) *ir.Value {
	address := b.Resize(b.Emit(ir.Bitcast, ir.I64, r.restate(b, row.Args[0])), ir.I32, false)
	return b.Op(ir.Eq, b.Op(ir.And, address, b.Func.Const(ir.I32, vectorBytes-1)), b.Func.Const(ir.I32, 0))
}

func (r *rowLoop) untilAligned() opt.Batch {
	return opt.Batch{Trips: 1, Possible: func(b *ir.Builder) *ir.Value { return b.Op(ir.Not, r.isAligned(b, r.rows[0])) }}
}

// batch takes so many bytes of each row, if the loop is sure to load them all.
func (r *rowLoop) batch(bytes int64) opt.Batch {
	trips := bytes / r.rows[0].Type.Size()
	passes := trips // of the loop's test
	if !slices.ContainsFunc(r.rows, func(row *ir.Value) bool { return !r.a.Dom.Dominates(row.Block, r.exit) }) {
		passes--
	}
	possible := func(b *ir.Builder) *ir.Value {
		tested, limit := r.restate(b, r.tested), r.restate(b, r.limit)
		ok := b.Op(ir.And, b.Op(r.less, tested, limit), b.Op(ir.LeU, b.Long(passes), b.Op(ir.Sub, limit, tested)))
		for _, row := range r.rows {
			ok = b.Op(ir.And, ok, r.isAligned(b, row))
		}
		return ok
	}
	start := func(b *ir.Builder) map[*ir.Value]values {
		elements := map[*ir.Value]values{}
		for _, row := range r.rows {
			first := r.restate(b, row.Args[0])
			for done := int64(0); done < bytes; done += vectorBytes {
				elements[row] = append(elements[row], loadVector(b, b.Offset(first, done), row.Type)...)
			}
		}
		return elements
	}
	return opt.Batch{Trips: int(trips), Possible: possible, Start: start}
}
