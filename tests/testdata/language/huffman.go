// A Huffman tree per block, built with container/heap and returned to the host,
// with parent pointers that make the new objects cyclic.
package huffman // large

import (
	"container/heap"
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Node struct {
	Symbol              byte
	Weight              int
	Left, Right, Parent *Node
}

type forest []*Node

func (f forest) Len() int           { return len(f) }
func (f forest) Less(i, j int) bool { return f[i].Weight < f[j].Weight }
func (f forest) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *forest) Push(x any)        { *f = append(*f, x.(*Node)) }

func (f *forest) Pop() any {
	old := *f
	n := old[len(old)-1]
	*f = old[:len(old)-1]
	return n
}

func build(block []byte) *Node {
	var counts [256]int
	for _, b := range block {
		counts[b]++
	}
	var f forest
	for symbol, n := range counts {
		if n > 0 {
			f = append(f, &Node{Symbol: byte(symbol), Weight: n})
		}
	}
	if len(f) == 0 {
		return nil
	}
	heap.Init(&f)
	for f.Len() > 1 {
		a, b := heap.Pop(&f).(*Node), heap.Pop(&f).(*Node)
		parent := &Node{Weight: a.Weight + b.Weight, Left: a, Right: b}
		a.Parent, b.Parent = parent, parent
		heap.Push(&f, parent)
	}
	return f[0]
}

// bits is the encoded size of the symbols below n.
func (n *Node) bits(depth int) int {
	switch {
	case n == nil:
		return 0
	case n.Left == nil:
		return n.Weight * max(depth, 1)
	}
	return n.Left.bits(depth+1) + n.Right.bits(depth+1)
}

//gokernel:reduce
func Plan(blocks [][]byte) (trees []*Node, totalBits int) {
	trees = make([]*Node, len(blocks))
	for i, block := range blocks {
		trees[i] = build(block)
		totalBits += trees[i].bits(0)
	}
	return trees, totalBits
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 2))
	blocks := [][]byte{nil, []byte("aaaa"), []byte("abracadabra")}
	for range 300 {
		block := make([]byte, 100+r.IntN(900))
		for i := range block {
			block[i] = ' ' + byte(r.IntN(1+r.IntN(90)))
		}
		blocks = append(blocks, block)
	}
	want, wantBits := Plan(blocks)
	got, gotBits, err := PlanKernel(t.Context(), blocks)
	same.OK(t, err)
	same.Bits(t, gotBits, wantBits)
	same.Bits(t, got, want)
}
