package emit

import (
	"math"

	"github.com/gokernel/gokernel/ir"
)

// liveOut is the place of a read that comes after the end of a block.
const liveOut = math.MaxInt

// A liveness knows how long each phi, and each operand of one, must be kept.
type liveness struct {
	place    []int               // by ID: the index in its block, and -1 for a phi
	lastRead []map[*ir.Block]int // by ID: a place, for each block in which the value is live
}

func newLiveness(f *ir.Func, order []*ir.Block, needed func(*ir.Value) bool, reads func(*ir.Value) []*ir.Value) *liveness {
	l := &liveness{place: make([]int, f.NumValues), lastRead: make([]map[*ir.Block]int, f.NumValues)}
	for _, b := range order {
		for i, v := range b.Values {
			l.place[v.ID] = i
			if v.Op == ir.Phi {
				l.place[v.ID] = -1
				l.track(v)
				l.track(v.Args...)
			}
		}
	}
	for _, b := range order {
		for i, v := range b.Values {
			switch {
			case !needed(v):
			case v.Op == ir.Phi:
				for edge, arg := range v.Args {
					l.read(arg, b.Preds[edge], liveOut)
				}
			default:
				for _, arg := range reads(v) {
					l.read(arg, b, i)
				}
			}
		}
	}
	return l
}

func (l *liveness) track(values ...*ir.Value) {
	for _, v := range values {
		if v.Block != nil {
			l.lastRead[v.ID] = map[*ir.Block]int{}
		}
	}
}

// read makes v live on every path from its definition to a place in b.
func (l *liveness) read(v *ir.Value, b *ir.Block, place int) {
	last := l.lastRead[v.ID]
	if last == nil {
		return
	}
	before, seen := last[b]
	last[b] = max(before, place)
	if !seen && b != v.Block {
		for _, pred := range b.Preds {
			l.read(v, pred, liveOut)
		}
	}
}

// overlap reports whether v and w cannot share a variable.
func (l *liveness) overlap(v, w *ir.Value) bool {
	together := v.Block == w.Block && l.place[v.ID] == l.place[w.ID]
	return together || l.outlasts(v, w) || l.outlasts(w, v)
}

// outlasts reports whether v is still wanted just after w is defined.
func (l *liveness) outlasts(v, w *ir.Value) bool {
	if v.Block == w.Block && l.place[v.ID] > l.place[w.ID] {
		return false
	}
	last, live := l.lastRead[v.ID][w.Block]
	return live && last > l.place[w.ID]
}
