package forms

import "context"

type Number interface{ ~int8 | ~int | ~uint16 | ~float64 }

//gokernel:reduce types=int,float64,int8
func Total[T Number](x []T, scale T) (sum T) {
	for _, v := range x {
		sum += v * scale
	}
	return sum
}

//gokernel:parallel types=[]int:int:uint16,[]float64:float64:int8
func Ramp[S ~[]E, E Number, I ~int8 | ~uint16](out S, n I) {
	for i := I(0); i < n; i++ {
		out[i] = E(i)
	}
}

type Vector[T Number] struct{ Items []T }

//gokernel:parallel types=int
func (v *Vector[E]) Double() {
	for i := 0; i < len(v.Items); i++ {
		v.Items[i] *= 2
	}
}

//gokernel:reduce each types=int
func Larger[T Number](a, b T) T { return max(a, b) }

//gokernel:parallel each
func (f Affine) Apply(v uint32) uint32 { return f.A*v + f.B }

// The package may use its stubs, with their exact types, before they exist.
var _ func(context.Context, []int, int) (int, error) = TotalKernel[int]
