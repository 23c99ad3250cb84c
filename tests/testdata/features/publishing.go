// The routes by which an allocation outlives its iteration, among others whose memory is reused.
package publishing

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Node struct {
	Value int
	Next  *Node
}

type Sink interface{ Put(any) }

type Box struct{ Held any }

func (b *Box) Put(v any) { b.Held = v }

type Slot struct {
	Text  string
	Notes map[int]string
	Nodes []*Node
	Sink  Sink
	Deep  **Node
	Late  []int
}

func word(i int) string { return strings.Repeat(string(rune('a'+i%26)), 1+i%5) }

func descend(p **Node, depth, i int) {
	if depth > 0 {
		descend(p, depth-1, i)
		(*p).Value++
		return
	}
	*p = &Node{Value: i}
}

func late(s *Slot, i int) {
	defer func() { s.Late = append(s.Late, recover().(*Node).Value) }()
	panic(&Node{Value: i})
}

//gokernel:parallel
func Publish(slots []Slot, lengths []int) {
	for i := range slots {
		s := &slots[i]
		switch i % 7 {
		case 0:
			s.Text = word(i)
		case 1:
			s.Notes[0] = word(i)
		case 2:
			s.Nodes = append(s.Nodes, &Node{Value: i})
		case 3:
			s.Sink.Put([2]int{i, -i})
		case 4:
			descend(s.Deep, 3, i)
		case 5:
			late(s, i)
		}
		lengths[i] += len(word(i+1) + word(i+2))
	}
}

//gokernel:reduce
func Longest(n int) (best string) {
	most := 0
	for i := range n {
		if w := word(i) + word(i/3); len(w) > most {
			most, best = len(w), w
		}
	}
	return best
}

//gokernel:parallel
func Push(top *atomic.Pointer[Node], n int) {
	for i := range n {
		node := &Node{Value: len(word(i)) + 10*i}
		for node.Next = top.Load(); !top.CompareAndSwap(node.Next, node); {
			node.Next = top.Load()
		}
	}
}

//gokernel:parallel dims=2
func Grid(cells [][]int, side int) {
	for y := range side {
		for x := range side {
			if x+y > side && x%3 == 0 {
				panic(&Node{x, &Node{Value: y}})
			}
			cells[y*side+x] = []int{x, y}
		}
	}
}

func slots(n int) []Slot {
	all := make([]Slot, n)
	for i := range all {
		all[i] = Slot{Notes: map[int]string{0: "old"}, Nodes: make([]*Node, 0, 2), Sink: &Box{}, Deep: new(*Node)}
	}
	return all
}

func Check(t *testing.T) {
	n := 40_000 // enough for each thread to take several iterations
	if testing.Short() {
		n = 100
	}
	got, want, lengths, wantLengths := slots(n), slots(n), make([]int, n), make([]int, n)
	kept := gokernel.Keep(lengths)
	for range 2 {
		same.OK(t, PublishKernel(t.Context(), got, lengths))
		Publish(want, wantLengths)
	}
	same.OK(t, kept.Close())
	same.Bits(t, got, want)
	same.Bits(t, lengths, wantLengths)

	best, err := LongestKernel(t.Context(), n)
	same.OK(t, err)
	same.Bits(t, best, Longest(n))

	var top, wantTop atomic.Pointer[Node]
	same.OK(t, PushKernel(t.Context(), &top, n/10))
	Push(&wantTop, n/10)
	same.Bits(t, sorted(top.Load()), sorted(wantTop.Load()))

	const side = 20
	cells := make([][]int, side*side)
	failure, _ := errors.AsType[*gokernel.PanicError](GridKernel(t.Context(), cells, side))
	if failure == nil {
		t.Fatal("Grid does not panic")
	}
	same.Bits(t, failure.Value, any(&Node{18, &Node{Value: 3}}))
	for i, cell := range cells[:3*side+18] {
		same.Bits(t, cell, []int{i % side, i / side})
	}
}

func sorted(n *Node) (values []int) {
	for ; n != nil; n = n.Next {
		values = append(values, n.Value)
	}
	slices.Sort(values)
	return values
}
