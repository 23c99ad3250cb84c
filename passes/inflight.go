package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
)

// turnsPerBatch keeps enough bytes under way for a GPU's memory, at 4 bytes a turn.
const turnsPerBatch = 4

// batchTurns has the light strands that only load take several turns for each test, so
// that all their loads can start before the first ends. Each turn is noted at the address note.
func batchTurns(f *ir.Func, note *ir.Value) {
	for _, noted := range slices.Collect(f.Values()) {
		if noted.Op != ir.Store || noted.Args[0] != note {
			continue
		}
		loop, k := f.NaturalLoops(f.Dominators()).Innermost(noted.Block), noted.Args[1]
		if loop == nil || k.Op != ir.Phi || k.Block != loop.Header || !onlyLoads(loop, noted) {
			continue
		}
		test, next := loop.Header.End().Args[0], k.Args[loop.Header.PredIndex(loop.Latches[0])]
		if test.Op != ir.LtU || test.Args[0] != k || next.Op != ir.Add || !slices.Contains(next.Args, k) {
			continue
		}
		count, stride := test.Args[1], next.Args[1-slices.Index(next.Args, k)]
		opt.Precede(loop, loop.Header, opt.Batch{Trips: turnsPerBatch, Possible: func(b *ir.Builder) *ir.Value {
			last := k
			for range turnsPerBatch - 1 { // as the loop counts, so that this decides the last turn's test
				last = b.Op(ir.Add, last, stride)
			}
			return b.Op(ir.LtU, last, count)
		}})
	}
	opt.Simplify(f)
}

// onlyLoads reports whether the loop is short, ends only at its header, and has no effect but noted.
func onlyLoads(loop *ir.NaturalLoop, noted *ir.Value) bool {
	size := 0
	for _, b := range loop.Blocks {
		leaves := slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !loop.Contains(s) })
		acts := func(v *ir.Value) bool { return v != noted && v.Op.Is(ir.Effect) && !v.Op.Is(ir.Terminator) }
		if size += len(b.Values); leaves != (b == loop.Header) || slices.ContainsFunc(b.Values, acts) {
			return false
		}
	}
	return size <= lightValues && len(loop.Children) == 0 && len(loop.Latches) == 1
}
