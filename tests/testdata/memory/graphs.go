// Pointers in rings are followed, compared and stored, and come back with their cycles and sharing.
package graphs

import (
	"testing"

	"programs/same"
)

type Node struct {
	Value, Sum, Hops int
	Next, Skip, Hub  *Node
}

//gokernel:parallel
func Walk(nodes []*Node, mark *Node) {
	for _, n := range nodes {
		for p := n.Next; p != n && p != mark; p = p.Next {
			n.Sum += p.Value
			n.Hops++
		}
		n.Skip = n.Next.Next
		if n.Hub == mark {
			n.Hub = nil
		} else if n.Hub == nil {
			n.Hub = mark
		}
	}
}

//gokernel:parallel
func Swap(a, b []*Node) {
	for i := range a {
		a[i], b[i] = b[i], a[i]
		a[i].Sum = -b[i].Value
	}
}

func rings() []*Node {
	nodes := make([]*Node, 40)
	for i := range nodes {
		nodes[i] = &Node{Value: i * i}
	}
	for i, n := range nodes {
		n.Next = nodes[i/8*8+(i+3)%8]
		if i%3 != 0 {
			n.Hub = nodes[i%5]
		}
	}
	return nodes
}

func Check(t *testing.T) {
	got, want := rings(), rings()
	first := got[0]
	same.OK(t, WalkKernel(t.Context(), got, got[2]))
	Walk(want, want[2])
	same.Bits(t, got, want)

	same.OK(t, SwapKernel(t.Context(), got[:20], got[20:]))
	Swap(want[:20], want[20:])
	same.Bits(t, got, want)
	same.Bits(t, got[20] == first, true)
}
