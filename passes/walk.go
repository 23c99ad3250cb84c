package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	maxBatchWords = 40 // the registers that the loads of a batch may take; more would leave a GPU too few threads
	batchGroups   = 3  // allows 80 registers: with fewer, a driver moves the loads back down to their uses
)

// A walk is the loop in which a thread of a light nest goes along the outermost axis.
// Its trips are iterations, so none of them stores where another loads.
type walk struct {
	countingLoop
	loads values // those that every iteration makes before its first store
}

// onWalks makes a pass of a change to walks, which reports whether it did anything.
func onWalks(change func(*walk) bool) func(*unit) {
	return func(u *unit) {
		if len(u.loop.Axes) == 1 || u.accumulates() || len(u.tables) > 0 {
			return
		}
		for _, k := range u.kernels {
			if !u.isMain(k) || k.plan.Heavy {
				continue
			}
			if w := findWalk(k.Func); w != nil && change(w) {
				k.Sweep()
				opt.Simplify(k.Func)
			}
		}
	}
}

// isMain reports whether k is the kernel that runs most iterations.
func (u *unit) isMain(k kernel) bool {
	return k.plan == &u.Plan.Fast || k.plan == &u.Plan.General && u.fast == nil
}

// findWalk is nil if an iteration may fail, since the next might then load what does not exist.
func findWalk(f *ir.Func) *walk {
	a := bounds.NewTable(nil, nil).Analyze(f, nil)
	for _, loop := range a.Loops.Loops {
		if w := (&walk{countingLoop: countingLoop{NaturalLoop: loop, a: a}}); w.findCounter() && w.testsFirst() {
			w.findLoads()
			return w
		}
	}
	return nil
}

func (w *walk) testsFirst() bool {
	return len(w.Header.Preds) == 2 && w.exit == w.Header && w.exit != w.Latches[0] && w.tested == w.counter
}

func (w *walk) findLoads() {
	for _, b := range w.Blocks {
		for _, v := range b.Values {
			if v.Op.Is(ir.Effect) && !v.Op.Is(ir.Terminator) {
				return
			}
			if v.Op == ir.Load && v.Ref() != nil && w.onEveryTrip(b) {
				w.loads = append(w.loads, v)
			}
		}
	}
}

// reload makes a load as a trip will.
func (w *walk) reload(b *ir.Builder, load *ir.Value, on trip) *ir.Value {
	v := b.EmitAux(ir.Load, load.Type, load.Aux, w.restate(b, load.Args[0], on))
	v.Name, v.Pos = load.Name, load.Pos
	return v
}

// batch has a thread start the loads of several iterations before it stores the results of the first.
// Otherwise each would wait for the one before, and too few bytes would be under way to keep memory busy.
func (w *walk) batch() bool {
	steppers := slices.DeleteFunc(slices.Clone(w.Header.Phis()), func(phi *ir.Value) bool { return !w.follows(w.next(phi), phi) })
	loads := slices.DeleteFunc(w.loads, func(load *ir.Value) bool { return !w.follows(load.Args[0], steppers...) })
	var words int64
	for _, load := range loads {
		words += max(load.Type.Size()/ir.I32.Size(), 1)
	}
	trips := int64(plan.WalkBatch)
	for trips*words > maxBatchWords {
		trips /= 2
	}
	if words == 0 || trips < 2 {
		return false
	}
	start := func(b *ir.Builder) map[*ir.Value]values {
		early, on := map[*ir.Value]values{}, trip{}
		for range trips {
			for _, load := range loads {
				early[load] = append(early[load], w.reload(b, load, on))
			}
			for _, phi := range steppers {
				on[phi] = w.restate(b, w.next(phi), on)
			}
		}
		return early
	}
	possible := func(b *ir.Builder) *ir.Value { // in the form of the last trip's test, which it then decides
		return b.Op(w.less, b.Op(ir.Add, w.counter, b.Long(trips-1)), w.restate(b, w.limit, nil))
	}
	opt.Precede(w.NaturalLoop, w.exit, opt.Batch{Trips: int(trips), Possible: possible, Start: start})
	w.Header.Func.Groups = batchGroups
	return true
}
