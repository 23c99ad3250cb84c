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
		if u.isMain(k) {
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

// A rowLoop loads the next element of some rows on every whole trip.
type rowLoop struct {
	countingLoop
	rows values
}

func findRowLoop(f *ir.Func, done map[*ir.Block]bool) *rowLoop {
	a := bounds.NewTable(nil, nil).Analyze(f, nil)
	for _, loop := range a.Loops.Loops {
		r := &rowLoop{countingLoop: countingLoop{NaturalLoop: loop, a: a}}
		if !done[loop.Header] && r.findCounter() && r.findRows() {
			return r
		}
	}
	return nil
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
	at, ok := r.progressionOf(load.Args[0])
	parts := values{at.root}
	for _, m := range at.start {
		parts = append(parts, m.Atoms...)
	}
	return ok && at.stride.Equal(bounds.Constant(size)) && differsByLane(parts)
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

func (r *rowLoop) isAligned(b *ir.Builder, row *ir.Value) *ir.Value {
	address := b.Resize(b.Emit(ir.Bitcast, ir.I64, r.restate(b, row.Args[0], nil)), ir.I32, false)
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
		tested, limit := r.restate(b, r.tested, nil), r.restate(b, r.limit, nil)
		ok := b.Op(ir.And, b.Op(r.less, tested, limit), b.Op(ir.LeU, b.Long(passes), b.Op(ir.Sub, limit, tested)))
		for _, row := range r.rows {
			ok = b.Op(ir.And, ok, r.isAligned(b, row))
		}
		return ok
	}
	start := func(b *ir.Builder) map[*ir.Value]values {
		elements := map[*ir.Value]values{}
		for _, row := range r.rows {
			first := r.restate(b, row.Args[0], nil)
			for done := int64(0); done < bytes; done += vectorBytes {
				elements[row] = append(elements[row], loadVector(b, b.Offset(first, done), row.Type)...)
			}
		}
		return elements
	}
	return opt.Batch{Trips: int(trips), Possible: possible, Start: start}
}
