// Writes that iterations are certain to share, in functions that are not inlined.
package callees

type Index struct{ counts map[int]int }

func (x *Index) Add(v int) { x.counts[v]++ }

//gokernel:parallel
func Count(x *Index, values []int) {
	for _, v := range values {
		x.Add(v)  // refuse: same memory
		x.Add(-v) // refuse
	}
}

type Node struct {
	Size        int
	Left, Right *Node
}

var visits int

func (n *Node) visit() {
	if n != nil {
		visits++
		n.Left.visit()
		n.Right.visit()
	}
}

//gokernel:parallel
func Visit(trees []*Node) {
	for _, n := range trees {
		n.visit() // refuse: several iterations write the same memory
	}
}

func (n *Node) total(sum *int) {
	if n != nil {
		*sum += n.Size
		n.Left.total(sum)
		n.Right.total(sum)
	}
}

//gokernel:reduce
func Totals(trees []*Node, kinds, sums []int) {
	for i, n := range trees {
		n.total(&sums[kinds[i]]) // refuse: is not an accumulation that gokernel can regroup
	}
}
