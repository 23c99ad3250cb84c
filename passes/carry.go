package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// maxCarry is the most trips for which a value waits in registers.
const maxCarry = 2

// A repeat is a load of what source has loaded so many trips earlier.
type repeat struct {
	load, source *ir.Value
	trips        int64
}

// carry keeps in registers what a later trip would load again, as u[i] repeats the u[i+n] of the row before.
func (w *walk) carry() bool {
	repeats := w.findRepeats()
	if repeats == nil {
		return false
	}
	back := w.Header.PredIndex(w.Latches[0])
	firsts := w.loadFirsts(repeats, 1-back)
	for i, r := range repeats {
		waiting := r.source
		for _, first := range slices.Backward(firsts[i]) {
			phi := w.Header.Func.NewValue(ir.Phi, r.load.Type, first, first)
			phi.Args[back], waiting = waiting, phi
			w.Header.Insert(0, phi)
		}
		r.load.Replace(waiting)
	}
	return true
}

func (w *walk) findRepeats() (repeats []repeat) {
	at := map[*ir.Value]progression{}
	for _, load := range w.loads {
		if p, ok := w.progressionOf(load.Args[0]); ok {
			at[load] = p
		}
	}
	for _, load := range w.loads {
		p, ok := at[load]
		for trips := int64(1); ok && trips <= maxCarry; trips++ {
			ahead := p.start.Plus(p.stride.Times(bounds.Constant(trips)))
			i := slices.IndexFunc(w.loads, func(source *ir.Value) bool {
				q := at[source]
				return source.Type == load.Type && q.root == p.root && q.stride.Equal(p.stride) && q.start.Equal(ahead)
			})
			if i >= 0 {
				repeats = append(repeats, repeat{load, w.loads[i], trips})
				break
			}
		}
	}
	return repeats
}

// loadFirsts makes each repeat's loads for the trips that have no earlier one to give them a value.
// It does so on the header's edge number entry, and touches only what the walk would.
func (w *walk) loadFirsts(repeats []repeat, entry int) (firsts []values) {
	f, from := w.Header.Func, w.Header.Preds[entry]
	test, load, join := &ir.Builder{Func: f, Block: f.NewBlock()}, &ir.Builder{Func: f, Block: f.NewBlock()}, &ir.Builder{Func: f, Block: f.NewBlock()}
	from.Succs[slices.Index(from.Succs, w.Header)], test.Block.Preds = test.Block, []*ir.Block{from}
	w.Header.Preds[entry], join.Block.Succs = join.Block, []*ir.Block{w.Header}

	first, limit := w.counter.Args[entry], w.restate(test, w.limit, nil)
	test.Branch(test.Op(w.less, first, limit), load.Block, join.Block)
	last := load.Op(ir.Sub, load.Op(ir.Sub, limit, first), load.Long(1))
	for _, r := range repeats {
		var loaded values
		for ahead := range r.trips {
			counter := first
			if ahead > 0 {
				counter = load.Op(ir.Add, first, load.Op(ir.MinU, last, load.Long(ahead)))
			}
			loaded = append(loaded, join.Emit(ir.Phi, r.load.Type, f.Const(r.load.Type, 0), w.reload(load, r.load, trip{w.counter: counter})))
		}
		firsts = append(firsts, loaded)
	}
	load.Jump(join.Block)
	join.Emit(ir.Jump, ir.Void)
	return firsts
}
