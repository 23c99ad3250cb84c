// Functions that are not inlined update what belongs to the iteration: its element, its variables and what it has allocated.
package owned

import (
	"testing"

	"programs/same"
)

type Node struct {
	Size        int
	Left, Right *Node
}

func grow(depth, seed int) *Node {
	if depth == 0 {
		return nil
	}
	return &Node{seed % 7, grow(depth-1, seed*3+1), grow(depth-1, seed*5+2)}
}

func (n *Node) total(sum *int) {
	if n != nil {
		*sum += n.Size
		n.Left.total(sum)
		n.Right.total(sum)
	}
}

func (n *Node) double() {
	if n != nil {
		n.Size *= 2
		n.Left.double()
		n.Right.double()
	}
}

//gokernel:reduce
func Totals(common *Node, sums []int) (all int) {
	for i := range sums {
		common.total(&sums[i])
		own, sum := grow(i%4, i), 0
		own.double()
		own.total(&sum)
		all += sum
	}
	return all
}

func Check(t *testing.T) {
	common, got, want := grow(3, 1), make([]int, 37), make([]int, 37)
	all, err := TotalsKernel(t.Context(), common, got)
	same.OK(t, err)
	same.Bits(t, all, Totals(common, want))
	same.Bits(t, got, want)
}
