package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A window is a part of an array that a group keeps in its memory while a tile's iterations store there at
// a running index, as in out[n] = v. It starts where the tile's index does, and has a flag for each cell.
// Neighbouring lanes then copy neighbouring cells. A store that misses the window goes straight to the array.
type window struct {
	input  int
	typ    ir.Type // of a cell
	cursor field   // in the running state
	scale  int64   // the bytes of one of the cursor's steps
	lo, hi int64   // the first and last of the stores' offsets from there
}

// cellsEach is how many cells an iteration is given.
func (w window) cellsEach() int64 { return max(w.scale, w.hi-w.lo+w.typ.Size()) / w.typ.Size() }

// What a thread knows of a window is in its stage. All is 0 in a kernel that has no room for windows.
var (
	windowStart = field{0, ir.I64}  // its address
	windowCells = field{8, ir.I64}  // how many it has
	windowAt    = field{16, ir.I64} // where their flags are in group memory; they themselves follow
)

const windowBytes = 24

// windowPart is where a window's part of the stage starts.
func (u *unit) windowPart(index int) int64 {
	return u.streamAt(len(u.streams)) + int64(index)*windowBytes
}

func (u *unit) windowIn(b *ir.Builder, stage *ir.Value, index int) location {
	return behind(b, b.Offset(stage, u.windowPart(index)))
}

// findWindows adds to the unit those for the stores of a fast iteration, and returns the stores of each.
func (u *unit) findWindows(f *variant) (stores []values) {
	// The barriers at which partial results are joined keep one tile's window from the next.
	if u.scan == nil || u.filters != nil || u.loop.Partial.Size == 0 {
		return nil
	}
	a, shared := f.analysis, f.shared
	for i, first := range shared {
		w, ok := u.windowFor(a, first)
		if !ok || slices.Contains(slices.Concat(stores...), first) {
			continue
		}
		var members values
		overtaken := false
		for _, v := range shared[i:] {
			other, isStore := u.windowFor(a, v)
			if isStore && other.input == w.input && other.typ == w.typ && other.cursor == w.cursor && other.scale == w.scale {
				members, w.lo, w.hi = append(members, v), min(w.lo, other.lo), max(w.hi, other.hi)
			} else if slices.ContainsFunc(members, func(held *ir.Value) bool { return maySee(v, held) }) {
				overtaken = true
			}
		}
		if !overtaken {
			u.windows, stores = append(u.windows, w), append(stores, members)
		}
	}
	return stores
}

// windowFor is the window that v would have alone, if it stores a number at a running index.
func (u *unit) windowFor(a *bounds.Analysis, v *ir.Value) (w window, ok bool) {
	at, typ := addressOf(a, v.Args[0]), v.Moved()
	if v.Op != ir.Store || at.root.Op != ir.Input || !typ.IsInt() && !ir.Floats.Has(typ) {
		return w, false
	}
	use, _ := u.cursorUseOf(v.Block.Func, &access{Value: v, address: at})
	base, constantBase := at.Base.Number()
	isNear := 0 < use.stride && use.stride <= maxPackedBytes && constantBase && -maxPackedBytes <= base && base <= maxPackedBytes
	if !isNear || use.stride%typ.Size() != 0 || base%typ.Size() != 0 {
		return w, false
	}
	_, offset, ok := splitConstant(use.read.Args[0])
	return window{inputIndex(at.root), typ, field{offset, use.read.Type}, use.stride, base, base}, ok
}

// storeInWindow has a store go to the cell that stands for its address, if there is one.
func (u *unit) storeInWindow(store, stage *ir.Value, index int) {
	b := &ir.Builder{Func: store.Block.Func, Block: store.Block, Pos: store.Pos}
	at := slices.Index(b.Block.Values, store)
	direct := b.Block.Split(at)
	rest := direct.Split(1)
	(&ir.Builder{Func: b.Func, Block: direct}).Jump(rest)

	w, typ, inside := u.windowIn(b, stage, index), store.Moved(), b.Func.NewBlock()
	cells := w.load(b, windowCells)
	cell := b.Op(ir.DivU, b.Op(ir.Sub, b.Emit(ir.Bitcast, ir.I64, store.Args[0]), w.load(b, windowStart)), b.Long(typ.Size()))
	b.Branch(b.Op(ir.LtU, cell, cells), inside, direct)
	b.Block = inside
	flag, value := cellOf(b, w, b.Resize(cell, ir.I32, false), typ)
	flag.store(b, field{0, ir.I8}, b.Func.Const(ir.I8, 1))
	value.store(b, field{0, typ}, store.Args[1])
	b.Jump(rest)
}

func groupAt(b *ir.Builder, base, offset *ir.Value) location {
	p := b.Emit(ir.Offset, ir.Ptr, b.Emit(ir.Bitcast, ir.Ptr, b.Resize(offset, ir.I64, false)), base)
	return func(f field) (*ir.Value, ir.Space) { return b.Offset(p, f.offset), ir.Group }
}

// cellOf finds a cell by its 32-bit number.
func cellOf(b *ir.Builder, w location, cell *ir.Value, typ ir.Type) (flag, value location) {
	flags := w.load(b, windowAt)
	return groupAt(b, flags, cell), groupAt(b, b.Op(ir.Add, flags, w.load(b, windowCells)), inBanks(b, cell, typ.Size()))
}

// layWindows gives them group memory.
func (l *launcher) layWindows() {
	for _, w := range l.windows {
		cells := w.cellsEach() * int64(l.lanes*l.length)
		l.windowsAt = append(l.windowsAt, l.takeGroup(cells+w.cellsEach()*l.rowPlaces()*w.typ.Size()))
	}
}

// clearWindows is the first thing that a thread does for a tile.
func (h hook) clearWindows(stage *ir.Value) {
	for i, w := range h.windows {
		known, own := h.windowIn(h.Builder, stage, i), w.cellsEach()*int64(h.launcher.length)
		h.zero(h.Offset(stage, h.windowPart(i)), []field{windowStart, windowCells, windowAt})
		if h.windowsAt == nil {
			continue
		}
		cells := own * int64(h.lanes)
		known.store(h.Builder, windowCells, h.Long(cells))
		known.store(h.Builder, windowAt, h.Long(h.windowsAt[i]))
		flags := inGroup(h.Builder, threadPlace(h.Builder, ir.LaneID, 0), h.lanes).after(h.Builder, h.windowsAt[i])
		for at := int64(0); at < own; at += ir.I32.Size() {
			flags.store(h.Builder, field{at, ir.I32}, h.Func.Const(ir.I32, 0))
		}
	}
}

// placeWindows takes the stage, and the running state before the tile for the level at work.
func (h hook) placeWindows() values {
	for i, w := range h.windows {
		if h.windowsAt == nil || h.scan.levelOf[h.scan.accumulatorAt(w.cursor.offset)] != h.level {
			continue
		}
		array := h.Emit(ir.Bitcast, ir.I64, h.EmitAux(ir.Input, ir.Ptr, h.source(plan.InputValue, w.input)))
		bytes := h.Op(ir.Mul, h.Resize(h.behind(1).load(h.Builder, w.cursor), ir.I64, true), h.Long(w.scale))
		h.windowIn(h.Builder, h.args[0], i).store(h.Builder, windowStart, h.Op(ir.Add, h.Op(ir.Add, array, bytes), h.Long(w.lo)))
	}
	return nil
}

func (h hook) flushWindows() values {
	lane := h.Resize(threadPlace(h.Builder, ir.LaneID, 0), ir.I32, false)
	for i := range h.windowsAt {
		w, known := h.windows[i], h.windowIn(h.Builder, h.args[0], i)
		first := element(h.Builder, h.Emit(ir.Bitcast, ir.Ptr, known.load(h.Builder, windowStart)), h.Resize(lane, ir.I64, false), w.typ.Size())
		flag, value := cellOf(h.Builder, known, lane, w.typ)
		for turn := range w.cellsEach() * int64(h.launcher.length) {
			row, size := turn*int64(h.lanes), w.typ.Size()
			h.either(h.Op(ir.Ne, flag.load(h.Builder, field{row, ir.I8}), h.Func.Const(ir.I8, 0)), func() {
				h.Emit(ir.Store, ir.Void, h.Offset(first, row*size), value.load(h.Builder, field{(row + row*size/bankBytes) * size, w.typ}))
			}, func() {})
		}
	}
	return nil
}
