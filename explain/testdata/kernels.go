package sample

import "math"

//gokernel:parallel
func Saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i]
	}
}

//gokernel:parallel
func Gather(out, table []float64, at []int32) {
	for i := range out {
		out[i] = table[at[i]]
	}
}

type Matrix[T any] struct {
	Shape struct{ Rows, Columns int }
	Cells []T
}

//gokernel:parallel dims=2 types=float32
func (m *Matrix[T]) Transpose(out []T) {
	for y := range m.Shape.Rows {
		for x := range m.Shape.Columns {
			out[x*m.Shape.Rows+y] = m.Cells[y*m.Shape.Columns+x]
		}
	}
}

//gokernel:reduce
func Survey(x []float64, bins *[16]int) (sum, least float64, at int, large []float64) {
	for i, v := range x {
		sum += v
		if v < least {
			least, at = v, i
		}
		bins[int(v)&15]++
		if v > 1 {
			large = append(large, v)
		}
	}
	return
}

//gokernel:reduce
func Prefix(x, sums []int) {
	s := 0
	for i := range x {
		s += x[i]
		sums[i] = s
	}
}

//gokernel:parallel
func Smooth(cells []float64, steps int) {
	next := make([]float64, len(cells))
	for range steps {
		//gokernel:parallel
		for i := 1; i < len(cells)-1; i++ {
			next[i] = math.Sqrt(cells[i-1] + cells[i+1])
		}
		//gokernel:parallel
		for i := 1; i < len(cells)-1; i++ {
			cells[i] = next[i]
		}
	}
}

type Shape interface{ Area() float64 }

type Square float64

func (s Square) Area() float64 { return float64(s * s) }

type Circle struct{ R float64 }

func (c *Circle) Area() float64 { return math.Pi * c.R * c.R }

type Result struct {
	Area  float64
	Depth int
}

func depth(n int) int {
	if n < 2 {
		return 1
	}
	return depth(n-1) + depth(n-2)
}

//gokernel:parallel
func Measure(shapes []Shape, results []*Result, scratch [][]byte) {
	for i, s := range shapes {
		var known Shape = Square(i)
		area := known.Area()
		area += s.Area()
		results[i] = &Result{area, depth(i % 8)}
		scratch[i] = make([]byte, i)
	}
}

//gokernel:parallel each
func Norm(row []float32) (sum float32) {
	for _, v := range row {
		sum += v * v
	}
	return sum
}

//gokernel:reduce
func Diagonal(m []float64, n int) (sum float64) {
	for i := range n {
		m[i*n+i] = 1
	}
	for _, v := range m {
		sum += v
	}
	return sum
}

//gokernel:reduce
func Tally(counts map[int]int, x []int, lo, hi, step int) {
	for i := lo; i < hi; i += step {
		counts[x[i]]++
	}
}

func announced(n int) int {
	println(n)
	return n
}

//gokernel:parallel
func Counted(y []float32) {
	for i := 0; i < len(y); i += announced(1) {
		y[i]++
	}
}
