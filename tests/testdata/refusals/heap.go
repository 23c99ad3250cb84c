// Variables that outlive the place which a thread has for them.
package heap

type Node struct {
	Value int
	Next  *Node
}

//gokernel:parallel
func Box(out []*Node) {
	for i := range out {
		out[i] = &Node{Value: i} // refuse: stores the address of a variable that it has made
	}
}

//gokernel:parallel
func Previous(out []int) {
	for i := range out { // refuse: keeps it for the next
		last := &out[i]
		for k := range i {
			v := k
			v += *last
			out[i] += v + *last
			last = &v
		}
	}
}
