package memory

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A history does random things to one array, and to a model of it that plain Go keeps current.
type history struct {
	*testing.T
	rand        *rand.Rand
	unit        int // ranges are multiples of it
	host, model []byte
	rigs        []*rig
	keeps       []keptSpans
}

type keptSpans struct {
	*Kept
	spans []span
}

const units = 24

func (h *history) span() span {
	lo := h.rand.IntN(units)
	hi := lo + h.rand.IntN(min(units-lo, 1<<h.rand.IntN(6))+1)
	return span{Lo: int64(lo * h.unit), Hi: int64(hi * h.unit)}
}

func (h *history) wantCurrent(who string, got []byte, s span) {
	h.Helper()
	if !bytes.Equal(got, h.model[s.Lo:s.Hi]) {
		h.Fatalf("%s has stale bytes in %v", who, s)
	}
}

func (h *history) wantHostCurrent(spans ...span) {
	h.Helper()
	for _, s := range spans {
		h.wantCurrent("the host", h.host[s.Lo:s.Hi], s)
	}
}

// scribble changes a few bytes, or all.
func (h *history) scribble(data []byte, all bool) {
	if len(data) == 0 {
		return
	}
	if all {
		copy(data, bytes.Repeat([]byte{byte(h.rand.Uint32())}, len(data)))
	}
	for range 8 {
		data[h.rand.IntN(len(data))] = byte(h.rand.Uint32())
	}
}

func (h *history) writeOnHost(s span) {
	h.scribble(h.host[s.Lo:s.Hi], false)
	copy(h.model[s.Lo:s.Hi], h.host[s.Lo:s.Hi])
}

func (h *history) launch() {
	r := h.rigs[h.rand.IntN(len(h.rigs))]
	roots := make([]marshal.Root, 1+h.rand.IntN(4))
	for i := range roots {
		s, mode := h.span(), h.rand.IntN(3)
		roots[i] = rootOf(r, h.host, []marshal.Use{read, write, write}[mode])
		roots[i].Lo, roots[i].Hi, roots[i].Dense = s.Lo, s.Hi, mode == 2
	}
	r.run(func(stage *Stage) {
		discard := h.rand.IntN(5) == 0
		if discard || h.rand.IntN(5) == 0 {
			want(h, "Checkpoint", stage.Checkpoint(), nil)
		}
		before := slices.Clone(h.model)
		for i, root := range roots {
			if stage.Addr(i) <= marshal.Mark {
				h.Fatalf("root %d looks nil", i)
			}
			if root.Lo == root.Hi {
				continue
			}
			data := r.fake.Bytes(stage.Addr(i)+driver.Addr(root.Lo), int(root.Hi-root.Lo))
			if !root.Dense {
				h.wantCurrent("a device", data, span{Lo: root.Lo, Hi: root.Hi})
			}
			if root.Use == write {
				h.scribble(data, root.Dense)
				copy(h.model[root.Lo:], data)
			}
		}
		if discard {
			stage.Discard()
			h.model = before
		}
	}, roots...)
}

func (h *history) step() {
	op, which := h.rand.IntN(16), h.rand.IntN(max(len(h.keeps), 1))
	switch {
	case op <= 1:
		var k keptSpans
		var values []any
		for range 1 + h.rand.IntN(3) {
			s := h.span()
			k.spans, values = append(k.spans, s), append(values, h.host[s.Lo:s.Hi])
		}
		k.Kept = keep(h, values...)
		h.keeps = append(h.keeps, k)
	case op == 2 && len(h.keeps) > 0:
		want(h, "Close", h.keeps[which].Close(), nil)
		h.wantHostCurrent(h.keeps[which].spans...)
		h.keeps = slices.Delete(h.keeps, which, which+1)
	case op == 3 && len(h.keeps) > 0:
		want(h, "Fetch", h.keeps[which].Fetch(), nil)
		h.wantHostCurrent(h.keeps[which].spans...)
	case op == 4 && len(h.keeps) > 0:
		for _, s := range h.keeps[which].spans {
			h.writeOnHost(s)
		}
		h.keeps[which].Update()
	case op == 5 || op == 6:
		s, writes, err := h.span(), h.rand.IntN(2) == 0, error(nil)
		switch {
		case op == 5:
			err = new(Scope).ForHostRange(unsafe.Pointer(&h.host[s.Lo]), s.Hi-s.Lo, writes)
		case writes:
			err = new(Scope).ForHost(0, plan.AllKinds)
		default:
			err = new(Scope).ForHost(plan.AllKinds, 0)
		}
		want(h, "preparing for the host", err, nil)
		if h.wantHostCurrent(s); writes {
			h.writeOnHost(s)
		}
	default:
		h.launch()
	}

	// What is not kept is always current on the host, which may change it without notice.
	free := spanSet{{Hi: int64(len(h.host))}}
	for _, k := range h.keeps {
		for _, s := range k.spans {
			if s.Lo < s.Hi {
				free.remove(spanSet{s})
			}
		}
	}
	h.wantHostCurrent(free...)
	for _, s := range free {
		h.writeOnHost(s)
	}
}

func TestRandomHistoriesMatchPlainGo(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := &history{T: t, rand: rand.New(rand.NewPCG(seed, 0)), unit: []int{1, 64, 700}[seed%3]}
			if seed%100 == 0 {
				h.unit = 64 << 10
			}
			h.host, h.model = make([]byte, units*h.unit), make([]byte, units*h.unit)
			for range 1 + h.rand.IntN(3) {
				h.rigs = append(h.rigs, newRig(t))
			}
			for range 150 {
				h.step()
			}
			for _, k := range h.keeps {
				want(t, "Close", k.Close(), nil)
			}
			h.wantHostCurrent(span{Hi: int64(len(h.host))})
			want(t, "entries left in the table", len(residents.arrays)+len(residents.bundles)+len(residents.holders), 0)
		})
	}
}
