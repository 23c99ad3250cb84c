// Package loops holds the functions that the tests of package passes compile. Each has one kernel loop.
package loops

//gokernel:parallel
func Saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i]
	}
}

//gokernel:parallel
func Stencil(dst, src []float32, w, h int) {
	for y := 1; y < h-1; y++ {
		for x := 1; x < w-1; x++ {
			at := y*w + x
			dst[at] = src[at-1] + src[at+1] + src[at-w] + src[at+w]
		}
	}
}

//gokernel:parallel dims=2
func Product(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

//gokernel:parallel
func Gather(out, table []int, index []int) {
	for i := range out {
		out[i] = table[index[i]]
	}
}

//gokernel:reduce
func Sum(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum
}

type pair struct{ lo, hi int }

func (p pair) width() int { return p.hi - p.lo }

//gokernel:parallel
func Widths(out *[8]int) {
	for i := range 8 {
		p := pair{1, i}
		out[i] = p.width()
	}
}

type Node struct {
	Value int
	Next  *Node
	Notes map[string]int
}

//gokernel:parallel
func Follow(out []int, nodes []Node) {
	for i := range nodes {
		out[i] = nodes[i].Next.Value
	}
}

//gokernel:parallel
func Unrolled(out *[8]int) {
	for i := range 8 {
		var powers [4]int
		for k := range powers {
			powers[k] = i << k
		}
		out[i] = powers[1] + powers[3]
	}
}

//gokernel:parallel
func SmallLocal(out *[8]int) {
	for i := range 8 {
		var table [4]int
		table[i&3] = i
		out[i] = table[1]
	}
}

//gokernel:parallel
func LargeLocal(out *[8]int) {
	for i := range 8 {
		var table [4096]int
		table[i&4095] = i
		out[i] = table[1]
	}
}

type Five struct{ A, B, C, D, E int }

func (f *Five) sum() int { return f.A + f.B + f.C + f.D + f.E }

type Bank struct{ A, B, C, D, E Five }

func (b *Bank) sum() int { return b.A.sum() + b.B.sum() + b.C.sum() + b.D.sum() + b.E.sum() }

//gokernel:parallel
func Hundred(out []int, a, b, c, d Bank) {
	for i := range out {
		out[i] = a.sum() + b.sum() + c.sum() + d.sum()
	}
}
