package memory

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

type node struct {
	ID, Value   int64
	Foreign     int64 // another goroutine's
	Left, Right *node
	Row         []int64
	Held        any // a *node, an int64 or nil
	Set         map[int64]bool
}

// The slots of a node.
const (
	left = iota
	right
	row
	held
	set
)

// A lens is a loop over nodes. Each follows other fields, and has other numbers for types.
type lens struct {
	marshal.Schema
	slots      []marshal.Slot // of a node
	pointers   int            // the shape of a *node
	nodeNumber uint64
	writes     bool
}

func newLens(follows func(slot int) bool, writes, relinks, nodeFirst bool) *lens {
	types := marshal.Types{Use: read, Maps: true}
	l := &lens{pointers: types.Shape(reflect.TypeFor[*node]()), writes: writes || relinks, nodeNumber: 1}
	if follows(held) {
		l.Types = []marshal.Type{types.Type(reflect.TypeFor[*node]()), types.Type(reflect.TypeFor[int64]())}
		if !nodeFirst {
			slices.Reverse(l.Types)
			l.nodeNumber = 2
		}
	}
	use := read
	if l.writes {
		use = write
	}
	types.Shapes[l.pointers].Slots[0].Use = use
	l.slots = types.Shapes[types.Shape(reflect.TypeFor[node]())].Slots
	for i := range l.slots {
		if !follows(i) && (!relinks || i > right) {
			l.slots[i].Use = 0
		} else if i != set {
			l.slots[i].Use = use
		}
	}
	l.Shapes, l.ScalarStores = types.Shapes, !relinks
	return l
}

func (l *lens) root(nodes []*node) marshal.Root {
	size := int64(len(nodes)) * wordSize
	return marshal.Root{Ptr: startOf(nodes), Hi: size, Size: size, Shape: l.pointers, Use: read}
}

// A garden is a graph, and a model of it that plain Go keeps current.
type garden struct {
	*testing.T
	rand         *rand.Rand
	nodes, model []*node
	entries      []*node // where loops start
	wanders      bool    // they may start from any node too
	rig          *rig
	scope        *Scope
	kept         *Kept
}

func newGarden(t *testing.T, seed uint64, n int) *garden {
	g := &garden{T: t, rand: rand.New(rand.NewPCG(seed, 2)), rig: newRig(t), scope: new(Scope)}
	for id := range int64(n) {
		g.nodes, g.model = append(g.nodes, &node{ID: id}), append(g.model, &node{ID: id})
	}
	for id := range n {
		for slot := range set + 1 {
			g.edit(id, slot)
		}
	}
	g.entries = slices.Clone(g.nodes[:1+n/8])
	return g
}

// edit gives a field of one node a new value, on the host and in the model.
func (g *garden) edit(id, slot int) {
	target, choice := g.rand.IntN(len(g.nodes)), g.rand.IntN(4)
	for _, nodes := range [][]*node{g.nodes, g.model} {
		n, to := nodes[id], nodes[target]
		if choice == 0 {
			to = nil
		}
		switch slot {
		case left:
			n.Left = to
		case right:
			n.Right = to
		case row:
			n.Row = make([]int64, choice)
		case held:
			n.Held = []any{nil, int64(target), to, to}[choice]
		case set:
			if n.Set == nil {
				n.Set = map[int64]bool{}
			}
			n.Set[int64(len(n.Set))] = true
		}
	}
}

// visit checks what the device has of a node and of all that a lens reaches from it, and writes some of that.
func (g *garden) visit(l *lens, addr driver.Addr, m *node, seen map[*node]driver.Addr) {
	fake := g.rig.fake
	if (addr == 0) != (m == nil) || seen[m] != 0 && seen[m] != addr {
		g.Fatalf("the device has %#x for %p", addr, m)
	}
	if m == nil || seen[m] != 0 {
		return
	}
	seen[m] = addr
	word := func(slot, i int) driver.Addr {
		return addr + driver.Addr(l.slots[slot].Offset) + driver.Addr(wordSize*i)
	}
	load := func(slot, i int) driver.Addr { return driver.Addr(fake.Load(word(slot, i))) }
	scalar := func(at driver.Addr, model *int64) {
		if want(g, "a scalar on the device", int64(fake.Load(at)), *model); l.writes && g.rand.IntN(2) == 0 {
			*model = g.rand.Int64()
			fake.Store(at, uint64(*model))
		}
	}
	want(g, "ID", int64(fake.Load(addr)), m.ID)
	scalar(addr+wordSize, &m.Value)
	for slot, next := range []*node{left: m.Left, right: m.Right} {
		if want(g, "nil", load(slot, 0) == 0, next == nil); l.slots[slot].Use != 0 {
			g.visit(l, load(slot, 0), next, seen)
		}
	}
	if want(g, "length", int(load(row, 1)), len(m.Row)); l.slots[row].Use != 0 {
		for i := range m.Row {
			scalar(load(row, 0)+driver.Addr(wordSize*i), &m.Row[i])
		}
	}
	if want(g, "nil", load(held, 0) == 0, m.Held == nil); l.slots[held].Use != 0 {
		switch v := m.Held.(type) {
		case *node:
			want(g, "type", uint64(load(held, 0)), l.nodeNumber)
			g.visit(l, load(held, 1), v, seen)
		case int64:
			want(g, "type", uint64(load(held, 0)), 3-l.nodeNumber)
			want(g, "box", int64(fake.Load(load(held, 1))), v)
		}
	}
	if l.slots[set].Use != 0 {
		want(g, "size of a map", int(fake.Load(load(set, 0))), len(m.Set))
	}
	if !l.ScalarStores && g.rand.IntN(4) == 0 {
		a, b := load(left, 0), load(right, 0)
		fake.Store(word(left, 0), uint64(b))
		fake.Store(word(right, 0), uint64(a))
		m.Left, m.Right = m.Right, m.Left
	}
}

// loop runs a kernel that also yields a pointer to one of the nodes.
func (g *garden) loop(l *lens) *Stage {
	extra := g.nodes[:0]
	if g.wanders && g.rand.IntN(3) == 0 {
		extra = g.nodes[g.rand.IntN(len(g.nodes)):][:1]
	}
	return g.rig.loopOf(g.scope, l.Schema, func(s *Stage) {
		if g.rand.IntN(4) == 0 {
			want(g, "Checkpoint", s.Checkpoint(), nil)
		}
		seen := map[*node]driver.Addr{}
		for root, starts := range [][]*node{g.entries, extra} {
			for i, n := range starts {
				g.visit(l, driver.Addr(g.rig.fake.Load(s.Addr(root)+driver.Addr(wordSize*i))), g.model[n.ID], seen)
			}
		}
		var first *node
		result := marshal.Result{Dst: unsafe.Pointer(&first), Shape: l.pointers, Bytes: g.rig.fake.Bytes(s.Addr(0), wordSize)}
		want(g, "Receive", s.Receive(marshal.Heap{}, result), nil)
		want(g, "result", first, g.entries[0])
	}, l.root(g.entries), l.root(extra))
}

func (g *garden) wantHostCurrent(ids ...int) {
	g.Helper()
	twin := func(m *node) *node {
		if m == nil {
			return nil
		}
		return g.nodes[m.ID]
	}
	for _, id := range ids {
		n, m := g.nodes[id], g.model[id]
		if n.Value != m.Value || n.Foreign != m.Foreign || n.Left != twin(m.Left) || n.Right != twin(m.Right) || !slices.Equal(n.Row, m.Row) {
			g.Fatalf("the host has %+v for %+v", n, m)
		}
	}
}

// endCall also fetches what is kept. Nodes that the graph has let go of come back by themselves.
func (g *garden) endCall() {
	want(g, "Close", g.scope.Close(), nil)
	g.scope = &Scope{Once: g.rand.IntN(3) == 0}
	if g.kept != nil {
		want(g, "Fetch", g.kept.Fetch(), nil)
	}
	for id := range g.nodes {
		g.wantHostCurrent(id)
	}
}

func (g *garden) step(lenses []*lens) {
	id, slot := g.rand.IntN(len(g.nodes)), g.rand.IntN(set+1)
	n := g.nodes[id]
	switch g.rand.IntN(20) {
	case 0, 1:
		want(g, "claim", g.scope.ForHostRange(unsafe.Pointer(&n.Value), wordSize, true), nil)
		want(g, "Value", n.Value, g.model[id].Value)
		n.Value, g.model[id].Value = 7, 7
	case 2:
		slot %= set
		field := reflect.ValueOf(n).Elem().Field(3 + slot)
		want(g, "claim", g.scope.ForHostRange(field.Addr().UnsafePointer(), int64(field.Type().Size()), true), nil)
		g.edit(id, slot)
	case 3:
		want(g, "claim", g.scope.ForHost(0, 1<<reflect.TypeFor[node]().Field(3+slot).Type.Kind()), nil)
		g.edit(id, slot)
	case 4:
		want(g, "claim", g.scope.ForHost(0, plan.Kinds(1<<reflect.Int64)), nil)
		g.wantHostCurrent(id)
		n.Value, g.model[id].Value = 8, 8
	case 5:
		g.endCall()
	case 6:
		switch g.endCall(); {
		case g.kept == nil:
			g.kept = keep(g, g.entries[:1+g.rand.IntN(len(g.entries))])
		case g.rand.IntN(2) == 0:
			g.edit(id, slot)
			g.kept.Update()
		default:
			want(g, "Close", g.kept.Close(), nil)
			g.kept = nil
		}
	default:
		g.loop(lenses[g.rand.IntN(len(lenses))])
	}
	n.Foreign++
	g.model[id].Foreign++
}

func TestRandomGraphsMatchPlainGo(t *testing.T) {
	for seed := range uint64(72) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newGarden(t, seed, 2+int(seed%24))
			coin := func() bool { return g.rand.IntN(2) == 0 }
			if g.wanders = coin(); coin() {
				shadowAbove(t, 0)
			}
			var lenses []*lens
			for range 1 + g.rand.IntN(3) {
				follows := g.rand.IntN(32) | g.rand.IntN(32)
				lenses = append(lenses, newLens(func(slot int) bool { return follows>>slot&1 != 0 }, coin(), g.rand.IntN(4) == 0, coin()))
			}
			for range 100 {
				g.step(lenses)
			}
			if g.endCall(); g.kept != nil {
				want(t, "Close", g.kept.Close(), nil)
			}
			want(t, "entries left", len(residents.arrays)+len(residents.bundles)+len(residents.addresses)+len(g.rig.views), 0)
		})
	}
}
