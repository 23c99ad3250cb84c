package marshal

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

type node struct {
	flag  bool
	next  *node
	cell  *int32
	ints  []int32
	kids  []node
	name  string
	pair  [2]*node
	links []*node
	own   [3]int32
}

// A world is a random graph with cycles, sharing, interior pointers and overlapping slices.
type world struct {
	nodes [][]node
	ints  [][]int32
	text  string
}

func pick[T any](r *rand.Rand, s []T) *T { return &s[r.IntN(len(s))] }

// part returns any slice of s, with any capacity.
func part[T any](r *rand.Rand, s []T) []T {
	lo := r.IntN(len(s) + 1)
	hi := lo + r.IntN(len(s)-lo+1)
	return s[lo : hi : hi+r.IntN(cap(s)-hi+1)]
}

func substring(r *rand.Rand, s string) string {
	s = s[r.IntN(len(s)+1):]
	return s[:r.IntN(len(s)+1)]
}

func newWorld(seed uint64) *world {
	r := rand.New(rand.NewPCG(seed, 1))
	w := &world{text: strings.Clone("the text of which every name is a part")}
	for range 1 + r.IntN(1<<r.IntN(8)) {
		w.nodes = append(w.nodes, make([]node, 1+r.IntN(1<<r.IntN(4))))
		w.ints = append(w.ints, make([]int32, 1+r.IntN(9)))
	}
	if seed%16 == 0 {
		w.ints[0] = make([]int32, 200_000)
	}
	for _, ints := range w.ints {
		for i := range ints {
			ints[i] = r.Int32()
		}
	}
	anyNode := func() *node { return pick(r, *pick(r, w.nodes)) }
	for _, nodes := range w.nodes {
		for i := range nodes {
			n := &nodes[i]
			for range r.IntN(12) {
				switch r.IntN(9) {
				case 0:
					n.next = anyNode()
				case 1:
					n.cell = pick(r, *pick(r, w.ints))
				case 2:
					n.cell = pick(r, anyNode().own[:])
				case 3:
					n.ints = part(r, *pick(r, w.ints))
				case 4:
					n.ints = part(r, anyNode().own[:])
				case 5:
					n.kids = part(r, *pick(r, w.nodes))
				case 6:
					n.name = substring(r, w.text)
				case 7:
					*pick(r, n.pair[:]) = anyNode()
				case 8:
					n.links = part(r, anyNode().pair[:])
				}
			}
		}
	}
	return w
}

// wander is the kernel: a random walk that reads, writes and relinks what it meets.
func wander(start *node, seed uint64, spare bool) (digest int) {
	r := rand.New(rand.NewPCG(seed, 2))
	seen := []*node{start}
	meet := func(n *node) {
		if n != nil {
			digest = digest*31 + slices.Index(seen, n)
			seen = append(seen, n)
		}
	}
	for range 300 {
		n, other := *pick(r, seen), *pick(r, seen)
		digest = digest*31 + len(n.ints) + cap(n.kids)
		if n.ints == nil || n.cell == other.cell {
			digest++
		}
		switch op := r.IntN(16); {
		case op == 0:
			meet(n.next)
			meet(*pick(r, n.pair[:]))
		case op == 1 && len(n.kids) > 0:
			meet(pick(r, n.kids))
		case op == 2 && len(n.links) > 0:
			meet(*pick(r, n.links))
		case op == 3 && len(n.links) > 0:
			*pick(r, n.links) = other
		case op == 4 && n.cell != nil:
			*n.cell ^= 1 << r.IntN(31)
			digest += int(*n.cell)
		case op == 5 && len(n.ints) > 0:
			other.cell = pick(r, n.ints)
			*other.cell += r.Int32()
		case op == 6:
			n.next, other.pair[1] = other.pair[1], n.next
		case op == 7:
			n.ints, other.ints = other.ints, part(r, n.ints[:len(n.ints):len(n.ints)])
		case op == 8:
			n.ints = other.ints[r.IntN(len(other.ints)+1):]
		case op == 9 && spare:
			n.ints, n.kids = n.ints[:cap(n.ints)], n.kids[:cap(n.kids)]
		case op == 10:
			n.kids = other.kids[r.IntN(len(other.kids)+1):]
		case op == 11:
			n.name = substring(r, other.name)
			digest += strings.Count(n.name, "e")
		case op == 12:
			n.flag, n.links = !n.flag, other.pair[r.IntN(3):]
		case op == 13:
			n.cell, other.kids = pick(r, other.own[:]), nil
		case op == 14 && r.IntN(4) == 0:
			*n = *other
		}
	}
	return digest
}

// where names an address by its object and offset.
func (w *world) where(p unsafe.Pointer) string {
	if p == nil {
		return "nil"
	}
	inside := func(start unsafe.Pointer, size int) (uintptr, bool) {
		offset := uintptr(p) - uintptr(start)
		return offset, offset < uintptr(size)
	}
	for i := range w.nodes {
		if offset, ok := inside(unsafe.Pointer(&w.nodes[i][0]), len(w.nodes[i])*int(unsafe.Sizeof(node{}))); ok {
			return fmt.Sprintf("nodes%d+%d", i, offset)
		}
		if offset, ok := inside(unsafe.Pointer(&w.ints[i][0]), len(w.ints[i])*4); ok {
			return fmt.Sprintf("ints%d+%d", i, offset)
		}
	}
	if offset, ok := inside(unsafe.Pointer(unsafe.StringData(w.text)), len(w.text)); ok {
		return fmt.Sprintf("text+%d", offset)
	}
	return fmt.Sprintf("stray %p", p)
}

func describeSlice[T any](w *world, s []T) string {
	where := w.where(unsafe.Pointer(unsafe.SliceData(s)))
	if s != nil && cap(s) == 0 && !strings.HasPrefix(where, "stray") {
		return "empty" // in any object at all
	}
	return fmt.Sprintf("%s[%d:%d]", where, len(s), cap(s))
}

// describe returns a line for each object, reachable or not.
func (w *world) describe() (lines []string) {
	for i, nodes := range w.nodes {
		var hash int32
		for _, v := range w.ints[i] {
			hash = hash*33 + v
		}
		lines = append(lines, fmt.Sprint("ints", i, " ", hash))
		for _, n := range nodes {
			lines = append(lines, fmt.Sprintln(n.flag, n.own, w.where(unsafe.Pointer(n.next)), w.where(unsafe.Pointer(n.cell)),
				w.where(unsafe.Pointer(n.pair[0])), w.where(unsafe.Pointer(n.pair[1])),
				describeSlice(w, n.ints), describeSlice(w, n.kids), describeSlice(w, n.links),
				describeSlice(w, unsafe.Slice(unsafe.StringData(n.name), len(n.name)))))
		}
	}
	return lines
}

func sameWorld(t *testing.T, when string, got, want *world) {
	t.Helper()
	wantLines := want.describe()
	for i, line := range got.describe() {
		if line != wantLines[i] {
			t.Fatalf("%s:\n got %s\nwant %s", when, line, wantLines[i])
		}
	}
}

func TestRandomGraphsChangeAsInPlainGo(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			got, plain := newWorld(seed), newWorld(seed)
			use, spare := readWrite, seed%3 == 0
			if spare {
				use |= Spare
			}
			tr := sendValue(t, &got.nodes[0][0], use)
			digest := wander(copyOf[node](tr, 0), seed, spare)
			sameWorld(t, "before Receive", got, plain)
			tr.receive()
			want(t, "digest", digest, wander(&plain.nodes[0][0], seed, spare))
			sameWorld(t, "after Receive", got, plain)
		})
	}
}

type listNode struct {
	next  *listNode
	value int
}

// shuffledList returns a list of the numbers from 0 to n-1, whose links are scattered in memory.
func shuffledList(n int) (head *listNode) {
	for i, l := range slices.Backward(shuffled[listNode](n)) {
		*l, head = listNode{head, i}, l
	}
	return head
}

// Reversing a list overwrites the only pointer to each link before it stores another.
func TestLongListIsReversedWhileCollecting(t *testing.T) {
	const n = 200_000
	head := shuffledList(n)
	tr := sendValue(t, &head, readWrite)
	want(t, "transfers out", tr.flat.writes, 1)
	var reversed *listNode
	for l := *copyOf[*listNode](tr, 0); l != nil; {
		l.next, reversed, l = reversed, l, l.next
	}
	*copyOf[*listNode](tr, 0) = reversed

	collected := make(chan struct{})
	go func() { runtime.GC(); close(collected) }()
	tr.receive()
	<-collected
	want(t, "transfers back", tr.reads, 1)

	next := n - 1
	for l := head; l != nil && l.value == next; l = l.next {
		next--
	}
	want(t, "first value missing", next, -1)
}

func TestOverlappingSlicesAreScannedOnce(t *testing.T) {
	const n = 50_000
	cells := make([]*int, n)
	views := make([][]*int, 0, 2*n)
	for i := range cells {
		cells[i] = new(int)
		views = append(views, cells[n-1-i:], cells[i:])
	}
	tr := sendValue(t, &views, Follow)
	var bytes int64
	tr.eachScan(0, len(tr.blocks), false, func(_ *Block, _ int, _, lo, hi int64) { bytes += hi - lo })
	want(t, "bytes scanned", bytes, int64(24+24*len(views)+8*n))
}
