// Package math through the each option, on ordinary, huge, tiny and special arguments. What Go writes
// in Go, and what has one right answer, must match bit for bit; Exp, Log, Pow and Hypot must be near.
package mathfuncs

import (
	"math"
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Exact struct {
	Trig     [5]float64
	Rounding [5]float64
	Other    [6]float64
	Root     float32
	Exponent int
	Negative bool
}

//gokernel:parallel each
func Exactly(x, y float64) Exact {
	frac, exp := math.Frexp(x)
	return Exact{
		Trig:     [5]float64{math.Sin(x), math.Cos(x), math.Tan(x), math.Atan2(x, y), math.Asin(x)},
		Rounding: [5]float64{math.Floor(x), math.Ceil(x), math.Trunc(x), math.Round(x), math.RoundToEven(x)},
		Other: [6]float64{math.Sqrt(x), math.Cbrt(x), math.Mod(x, y), math.Ldexp(frac, exp-3),
			math.FMA(x, y, -x*y), math.Nextafter(math.Abs(x), y)},
		Root:     float32(math.Sqrt(float64(float32(frac)))),
		Exponent: exp,
		Negative: !math.IsNaN(x) && math.Signbit(x),
	}
}

//gokernel:parallel each
func Nearly(x float64, power float64, whole int) [6]float64 {
	return [6]float64{math.Exp(x), math.Log(x), math.Pow(x, power), math.Pow(x, float64(whole)), math.Hypot(x, 3), math.Tanh(x)}
}

func Check(t *testing.T) {
	x := []float64{0, math.Copysign(0, -1), 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 0.49999999999999994, math.Pi, math.Pi / 2,
		1e9, -3e15, 1e22, 1e200, -1e200, 1e-200, 700, -700, 800, -800, math.Inf(1), math.Inf(-1), math.NaN()}
	r := rand.New(rand.NewPCG(7, 8))
	for range 3000 {
		x = append(x, (r.Float64()*2-1)*float64(int(1)<<r.IntN(8)))
	}

	near, err := NearlyKernel(t.Context(), x, 1.25, -3)
	same.OK(t, err)
	same.Bits(t, len(near), len(x))
	for i, v := range x {
		same.Near(t, near[i], Nearly(v, 1.25, -3), 1e-12)
	}

	x = append(x, 5e-324, -3e-310, math.MaxFloat64)
	for _, y := range []float64{0.7, -3} {
		want := make([]Exact, len(x))
		for i, v := range x {
			want[i] = Exactly(v, y)
		}
		got, err := ExactlyKernel(t.Context(), x, y)
		same.OK(t, err)
		same.Bits(t, got, want)
	}

	none, err := ExactlyKernel(t.Context(), nil, 1)
	same.OK(t, err)
	same.Bits(t, len(none), 0)
}
