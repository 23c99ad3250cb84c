package stubs

import "math"

//gokernel:parallel
func Saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i] // comments stay
	}
}

type Field struct {
	W, H   int
	Values []float64
}

//gokernel:reduce name=Measure
func (f *Field) Norms(steps int) (sum, peak float64, err error) {
	for range steps {
		//gokernel:reduce dims=2
		for y := f.H - 1; y >= 0; y-- {
			for x := range f.W {
				v := f.Values[y*f.W+x]
				sum += v * v
				peak = math.Max(peak, v)
			}
		}
	}
	return math.Sqrt(sum), peak, nil
}

//gokernel:reduce each
func Join(a, b [2]int) [2]int { return [2]int{a[0], b[1]} }

//gokernel:parallel
func Find(x []int, want int) (at int, ok bool) {
	for i, v := range x {
		if v < 0 {
			return i - v, false
		}
		if v == want {
			at = i
			break
		}
	}
	return at, true
}
