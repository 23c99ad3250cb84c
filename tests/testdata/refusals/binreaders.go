// Histograms whose bins are read or updated out of the sight of the loop's text.
package binreaders

type Node struct{ Hits int }

func hits(nodes []*Node, k int) int { return nodes[k].Hits }

//gokernel:reduce
func InCallee(x, out []int, nodes []*Node) {
	for i, v := range x {
		nodes[v].Hits++
		out[i] = hits(nodes, v/2) // refuse: may touch the bins
	}
}

//gokernel:reduce
func Distinct(x []int, seen []bool) (n int) {
	for _, v := range x {
		if !seen[v] {
			seen[v] = true // refuse: not an accumulation that gokernel can regroup
			n++
		}
	}
	return n
}

//gokernel:reduce
func Decay(x []int, levels []float64) {
	for _, v := range x {
		levels[v] = levels[v]/2 + 1 // refuse: not an accumulation that gokernel can regroup
	}
}
