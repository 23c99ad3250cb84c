package forms

import . "math"

//gokernel:parallel each
func Root(v, Root float64, more ...float64) float64 { return Sqrt(v) + Root + float64(len(more)) }

//gokernel:reduce
func Peak(x []float64) (peak float64) {
	for _, v := range x {
		peak = Max(peak, Abs(v))
	}
	return peak
}
