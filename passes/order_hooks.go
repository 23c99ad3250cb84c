package passes

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

var sumHooks = hookTable{
	"newSum":      func(h hook) values { return h.newSums(1) },
	"copySum":     func(h hook) values { return h.copySum(h.behind(0), h.behind(1)) },
	"addSum":      func(h hook) values { return h.Call(h.sum.combine, h.args...) },
	"readLane":    func(h hook) values { return h.copySum(h.behind(1), h.laneSum()) },
	"writeLane":   func(h hook) values { return h.copySum(h.laneSum(), h.behind(1)) },
	"readTile":    func(h hook) values { return h.copySum(h.behind(1), behind(h.Builder, h.tileSum())) },
	"writeTile":   func(h hook) values { return h.copySum(behind(h.Builder, h.tileSum()), h.behind(1)) },
	"readPrefix":  func(h hook) values { return h.copySum(h.behind(1), h.prefix()) },
	"writePrefix": func(h hook) values { return h.copySum(h.prefix(), h.behind(1)) },
	"startSum": func(h hook) values {
		if h.sum.start != nil {
			h.Call(h.sum.start, h.args...)
		}
		return nil
	},
	"highestBit": func(h hook) values {
		return values{h.Op(ir.Shl, h.Long(1), h.Op(ir.Sub, h.Long(ir.I64.Bits()-1), h.Op(ir.LeadingZeros, h.args[0])))}
	},
}

var scanHooks = hookTable{
	"scanLower": func(hook) values { return nil },
	"addTerms":  hook.callTerms,
	"runningAt": func(h hook) values { return values{h.record(h.args[0], h.args[1])} },
	"newSums":   func(h hook) values { return h.newSums(h.launcher.length) },
	"sumAt":     func(h hook) values { return values{element(h.Builder, h.args[0], h.args[1], h.sum.size)} },
	"isShortage": func(h hook) values {
		return values{h.Op(ir.LeU, h.Long(int64(plan.OutOfHeap)), h.Op(ir.And, h.args[0], h.Long(plan.KindMask)))}
	},
}

var filterHooks = hookTable{
	"packLower": func(hook) values { return nil },
	"slotCount": func(h hook) values { return values{h.Long(h.filters[h.filter].slots)} },
	"slotBytes": func(h hook) values { return values{h.Long(h.filters[h.filter].size)} },
	"isFilled": func(h hook) values {
		flags := h.Offset(h.held(h.args[0], h.args[1]), h.filters[h.filter].flagsAt())
		return values{h.Emit(ir.Load, ir.Bool, h.Emit(ir.Offset, ir.Ptr, flags, h.args[2]))}
	},
	"countOf":         func(h hook) values { return h.loadFrom(h.args[0], ir.I32) },
	"setCount":        func(h hook) values { return h.storeAt(h.args[0]) },
	"spooledCount":    func(h hook) values { return h.loadFrom(h.Offset(h.tileSum(), spooledCountAt), ir.I32) },
	"setSpooledCount": func(h hook) values { return h.storeAt(h.Offset(h.tileSum(), spooledCountAt)) },
	"spoolAddress":    func(h hook) values { return values{h.Emit(ir.Bitcast, ir.I64, h.Offset(h.tileSum(), spoolHeaderSize))} },
	"outputAddress":   hook.outputAddress,

	"putSlot":      hook.putSlot,
	"packsInGroup": func(h hook) values { return h.truth(h.packedAt != 0) },
	"packedWord":   func(h hook) values { return values{h.packed(h.args[0]).load(h.Builder, field{0, ir.I32})} },

	"load8":   func(h hook) values { return h.loadFrom(h.address(), ir.I8) },
	"load32":  func(h hook) values { return h.loadFrom(h.address(), ir.I32) },
	"store8":  func(h hook) values { return h.storeAt(h.address()) },
	"store32": func(h hook) values { return h.storeAt(h.address()) },
}

func (h hook) newSums(count int) values {
	sums := h.local("sum", int64(count)*h.sum.size)
	for i := range int64(count) {
		s := h.Offset(sums, i*h.sum.size)
		h.zero(s, h.sum.all)
		if h.sum.seed != nil {
			h.Call(h.sum.seed, s)
		}
	}
	return values{sums}
}

func (h hook) copySum(dst, src location) values {
	copyFields(h.Builder, h.sum.fields, dst, src)
	return nil
}

// The hooks that move a sum to or from a lane or a tile take its number first.

func (h hook) laneSum() location {
	return inGroup(h.Builder, h.args[0], h.lanes).after(h.Builder, h.sum.groupAt)
}

func (h hook) tileSum() *ir.Value {
	return element(h.Builder, h.param(h.sum.tiles.Kind, h.sum.tiles.Index), h.args[0], h.sum.tileBytes)
}

func (h hook) prefix() location { return behind(h.Builder, h.Offset(h.tileSum(), h.sum.size)) }

func (h hook) record(stage, at *ir.Value) *ir.Value {
	return element(h.Builder, stage, at, h.recordBytes())
}

func (h hook) held(stage, at *ir.Value) *ir.Value {
	return h.Offset(h.record(stage, at), h.stateBytes())
}

// orderArgs are those that an iteration takes for its scan and its filters.
func (h hook) orderArgs(stage, at *ir.Value) (args values) {
	if h.scan != nil {
		args = values{h.record(stage, at), h.record(stage, at)}
	}
	if h.filters != nil {
		args = append(args, h.held(stage, at))
	}
	return args
}

func (h hook) emptySlots(stage *ir.Value) {
	for at := range int64(h.run) {
		for _, f := range h.filters {
			for slot := range f.slots {
				h.Emit(ir.Store, ir.Void, h.Offset(h.held(stage, h.Long(at)), f.flagsAt()+slot), h.Func.Bool(false))
			}
		}
	}
}

// callTerms gives the terms a copy of the lower levels' running values, since they update those as they go.
func (h hook) callTerms() values {
	sum, stage, at := h.args[plan.MaxAxes], h.args[plan.MaxAxes+1], h.args[plan.MaxAxes+2]
	seen := h.local("running", h.sum.size)
	for _, lower := range h.levels[:h.level] {
		copyFields(h.Builder, lower.fields, behind(h.Builder, seen), behind(h.Builder, h.record(stage, at)))
	}
	terms, args := h.scan.levels[h.level].terms, append(h.counters(), h.local("partial", h.partialSize()), sum, seen)
	if h.whole {
		terms = h.scan.levels[h.level].fast
	}
	if h.staged {
		args = append(args, stage, at)
	}
	return h.Call(terms, args...)
}

func (h hook) loadFrom(p *ir.Value, t ir.Type) values { return values{h.Emit(ir.Load, t, p)} }

// storeAt stores the hook's second argument.
func (h hook) storeAt(p *ir.Value) values {
	h.Emit(ir.Store, ir.Void, p, h.args[1])
	return nil
}

func (h hook) outputAddress() values {
	if h.inOnePass() {
		return values{h.Emit(ir.Bitcast, ir.I64, h.param(plan.OutputAddr, h.filter))}
	}
	return values{h.Emit(ir.Bitcast, ir.I64, h.param(plan.PartialsOut, 0))}
}

func (h hook) putSlot() values {
	f, place, stage, at, slot := h.filters[h.filter], h.args[1], h.args[2], h.args[3], h.args[4]
	dst := behind(h.Builder, element(h.Builder, h.Offset(h.tileSum(), spoolHeaderSize), place, f.size))
	if h.packedAt != 0 {
		dst = h.packed(h.Op(ir.Mul, place, h.Long(f.size)))
	}
	copyFields(h.Builder, f.fields, dst, behind(h.Builder, element(h.Builder, h.Offset(h.held(stage, at), f.firstAt), slot, f.size)))
	return nil
}

// packed is what lies so many bytes into the tile's elements in group memory. As in a transposition, a word is skipped after each row.
func (h hook) packed(offset *ir.Value) location {
	skip := ir.I32.Size()
	if h.filters[h.filter].size%ir.I64.Size() == 0 {
		skip = ir.I64.Size()
	}
	return func(f field) (*ir.Value, ir.Space) {
		at := h.Op(ir.Add, offset, h.Long(f.offset))
		at = h.Op(ir.Add, at, h.Op(ir.Mul, h.Op(ir.DivU, at, h.Long(bankBytes)), h.Long(skip)))
		return h.Offset(h.Emit(ir.Bitcast, ir.Ptr, at), h.packedAt), ir.Group
	}
}

func (h hook) address() *ir.Value { return h.Emit(ir.Bitcast, ir.Ptr, h.args[0]) }
