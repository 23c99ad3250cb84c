package passes

import "github.com/gokernel/gokernel/ir"

// A thread takes consecutive iterations, but a GPU is fastest where neighbouring threads touch neighbouring
// memory. Group memory turns one order into the other: for what a scan stores, and for the terms of a reduction.

// A transposition says where a kernel has room for that.
type transposition struct {
	storesAt  map[int]int64 // by the indexes of the streams; nil if they are stored directly
	windowsAt []int64       // parallel to the windows; likewise
	termsAt   int64         // 0 if each run computes its own
}

var transposeHooks = hookTable{
	"flushTile":    hook.flushTile,
	"placeWindows": hook.placeWindows,
	"flushWindows": hook.flushWindows,
	"interleave":   func(hook) values { return nil },
	"putTerm":      func(h hook) values { return h.copy(h.inRows(h.termsAt, h.args[0], h.args[1]), h.behind(2)) },
	"getTerm":      func(h hook) values { return h.copy(h.behind(2), h.inRows(h.termsAt, h.args[0], h.args[1])) },
}

// transposedBytes is what each iteration would put in group memory, or 0 if the loop gains nothing by that.
func (u *unit) transposedBytes(body *ir.Func) (bytes int64) {
	switch {
	case u.scan != nil && u.filters == nil:
		for _, s := range u.streams {
			if s.write {
				bytes += s.typ.Size()
			}
		}
		for _, w := range u.windows {
			bytes += w.cellsEach() * max(w.typ.Size(), ir.I32.Size()) // which bounds their flags too
		}
	case u.accumulates() && !u.isOrdered() && u.streams == nil && u.tables == nil && u.accesses != nil && !u.fails[body].any:
		bytes = u.loop.Partial.Size
	}
	return bytes
}

func fitsGroup(run int, bytes int64) bool { return int64(run)*maxLanes*bytes <= maxPackedBytes }

// shortenRun makes a tile small enough to be transposed, if a run that is still worth having does so.
func (u *unit) shortenRun(body *ir.Func) {
	for bytes := u.transposedBytes(body); !fitsGroup(u.run, bytes) && fitsGroup(leastRun, bytes); {
		u.run /= 2
	}
}

func (l *launcher) transposeInGroup() {
	switch bytes := l.transposedBytes(l.body); {
	case bytes == 0 || l.length == 1 || l.lanes < maxLanes || !fitsGroup(l.length, bytes):
	case l.scan == nil:
		l.termsAt, l.leaf = l.takeGroup(bytes*l.rowPlaces()), "Interleaved"
	default:
		l.storesAt = map[int]int64{}
		for i, s := range l.streams {
			if s.write {
				l.storesAt[i] = l.takeGroup(s.typ.Size() * l.rowPlaces())
			}
		}
		l.layWindows()
	}
}

// bankBytes is the width of group memory. A tile's elements skip a place after each such row, so that lanes use different banks.
const bankBytes = 128

// inBanks is the offset of element number n.
func inBanks(b *ir.Builder, n *ir.Value, size int64) *ir.Value {
	skipped := b.Op(ir.DivU, n, b.Func.Const(n.Type, bankBytes/size))
	return b.Op(ir.Mul, b.Op(ir.Add, n, skipped), b.Func.Const(n.Type, size))
}

// rowPlaces is how many places a tile takes, with any kind of word.
func (l *launcher) rowPlaces() int64 {
	tile := int64(l.lanes * l.length)
	return tile + tile/(bankBytes/ir.I64.Size())
}

// inRows is the element of a tile whose number is first plus more. Adding those must not carry into another row.
func (h hook) inRows(base int64, first, more *ir.Value) location {
	return func(f field) (*ir.Value, ir.Space) {
		size := f.typ.Size()
		p := h.Emit(ir.Offset, ir.Ptr, h.Emit(ir.Bitcast, ir.Ptr, inBanks(h.Builder, first, size)), inBanks(h.Builder, more, size))
		return h.Offset(p, base+f.offset*h.rowPlaces()), ir.Group
	}
}

// eachStored calls move for each place in a run, in each stream that is stored.
func (h hook) eachStored(move func(s stream, base, at int64)) {
	for i, s := range h.streams {
		for at := range int64(h.launcher.length) {
			if s.write {
				move(s, h.storesAt[i], at)
			}
		}
	}
}

func (h hook) runToGroup(stage *ir.Value) {
	first := h.Op(ir.Mul, threadPlace(h.Builder, ir.LaneID, 0), h.Long(int64(h.launcher.length)))
	h.eachStored(func(s stream, base, at int64) {
		h.inRows(base, first, h.Long(at)).store(h.Builder, field{0, s.typ}, h.Emit(ir.Load, s.typ, h.Offset(stage, s.stage+at*s.typ.Size())))
	})
}

func (h hook) flushTile() values {
	if h.storesAt == nil {
		return nil
	}
	lane := threadPlace(h.Builder, ir.LaneID, 0)
	h.eachStored(func(s stream, base, at int64) {
		row := at * int64(h.lanes)
		p := h.Offset(h.streamElement(h.Builder, s, h.Op(ir.Add, h.args[0], lane)), s.offset+row*s.typ.Size())
		h.Emit(ir.Store, ir.Void, p, h.inRows(base, lane, h.Long(row)).load(h.Builder, field{0, s.typ}))
	})
	return nil
}
