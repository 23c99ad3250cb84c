package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A Batch is a way to take several trips round a loop at once. Its functions may
// use the loop's phis, which hold what they would on the first of those trips.
type Batch struct {
	Trips int

	// Possible says whether to take a batch. It must be false if the loop may end before the last trip.
	Possible func(*ir.Builder) *ir.Value
	// Start, if it is set, begins a batch, and returns what stands for some of the loop's values on each trip.
	Start func(*ir.Builder) map[*ir.Value][]*ir.Value
}

// Precede puts a loop of batches before l, for each kind of batch in turn. The
// innermost loop l has one latch and one exit, and is left with the trips that remain.
func Precede(l *ir.NaturalLoop, exit *ir.Block, batches ...Batch) {
	d := newDuplicator(l.Header.Func)
	for _, batch := range batches {
		d.batchLoop(l, exit, batch)
	}
	d.repair()
}

func (d *duplicator) batchLoop(l *ir.NaturalLoop, exit *ir.Block, batch Batch) {
	phis := slices.Clone(l.Header.Phis())
	test, start := &ir.Builder{Func: d.f, Block: d.f.NewBlock()}, &ir.Builder{Func: d.f, Block: d.f.NewBlock()}
	for _, phi := range phis {
		d.copyInto(test.Block, phi)
	}
	for _, p := range entries(l) {
		retarget(p, l.Header, test.Block, incoming(p, l.Header))
	}
	test.Emit(ir.Branch, ir.Void, batch.Possible(test))
	test.Block.Link(start.Block)
	link(test.Block, l.Header, phis)

	var given map[*ir.Value][]*ir.Value
	if batch.Start != nil {
		given = batch.Start(start)
	}
	start.Emit(ir.Jump, ir.Void)
	link(start.Block, l.Header, phis)

	last, away := start.Block, exit.Succs[1-slices.IndexFunc(exit.Succs, l.Contains)]
	for trip := range batch.Trips {
		twins := d.peel(l.Blocks, []*ir.Block{last})
		for v, each := range given {
			d.copies[v][twins[v.Block]] = each[trip]
		}
		if last = twins[l.Latches[0]]; trip < batch.Trips-1 {
			dropBranch(twins[exit], away)
		}
	}
	retarget(last, l.Header, test.Block, incoming(last, l.Header))
}
