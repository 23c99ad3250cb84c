// Variables that outlive the place which a thread has for them, and words that a kernel only copies.
package escapes

import (
	"io"
	"testing"

	"programs/same"
)

type Node struct {
	Value int
	Next  *Node
}

//gokernel:parallel
func Box(out []*Node) {
	for i := range out {
		scratch := make([]int, i%5+1) // dies with the iteration, beside what does not
		scratch[i%5] = i
		if i%3 != 0 {
			out[i] = &Node{scratch[i%5], &Node{Value: -i}}
		}
	}
}

//gokernel:parallel
func Previous(out []int) {
	for i := range out {
		last := &out[i]
		for k := range i {
			v := k
			v += *last
			out[i] += v + *last
			last = &v
		}
	}
}

type Record struct {
	Notes map[string]int
	Err   error
	Done  chan int
	Then  func() int
}

//gokernel:parallel
func Reverse(dst, src []Record) {
	for i := range src {
		pair := [2]Record{src[len(src)-1-i], src[i]}
		dst[i] = pair[i>>20]
	}
}

func Check(t *testing.T) {
	nodes, wantNodes := make([]*Node, 300), make([]*Node, 300)
	same.OK(t, BoxKernel(t.Context(), nodes))
	Box(wantNodes)
	same.Bits(t, nodes, wantNodes)

	sums, wantSums := make([]int, 20), make([]int, 20)
	same.OK(t, PreviousKernel(t.Context(), sums))
	Previous(wantSums)
	same.Bits(t, sums, wantSums)

	answer := 42
	src, dst := []Record{{map[string]int{"a": 1}, io.EOF, make(chan int), func() int { return answer }}, {}}, make([]Record, 2)
	same.OK(t, ReverseKernel(t.Context(), dst, src))
	src[0].Notes["b"] = 2
	if r := dst[1]; r.Notes["b"] != 2 || r.Err != io.EOF || r.Done != src[0].Done || r.Then() != answer {
		t.Errorf("got %+v, want the very values of %+v", r, src[0])
	}
	same.Bits(t, dst[0], Record{})
}
