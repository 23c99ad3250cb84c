// Funcs that the host hands to a kernel, and that a kernel hands back.
package hostfuncs

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"programs/same"
)

type Op func(float64) float64

type Celsius float64

func (c Celsius) Kelvin() float64 { return float64(c) + 273 }

func half(x float64) float64 { return x / 2 }

var named = map[string]Op{
	"inc": func(x float64) float64 { return x + 1 },
	"dec": func(x float64) float64 { return x - 1 },
}

var late Op

func init() { late = func(x float64) float64 { return x * 7 } }

//gokernel:parallel
func Apply(x []float64, ops []Op) {
	for i := range x {
		if op := ops[i%len(ops)]; op != nil {
			x[i] = op(x[i])
		}
	}
}

//gokernel:parallel
func Convert(out []float64, convert func(Celsius) float64) {
	for i := range out {
		out[i] = convert(Celsius(i))
	}
}

//gokernel:parallel
func Choose(ops []Op) {
	for i := range ops {
		ops[i] = []Op{half, math.Sqrt, ops[i]}[i%3]
	}
}

//gokernel:parallel
func Recolor(out []color.Color, model color.Model) {
	for i := range out {
		out[i] = model.Convert(out[i])
	}
}

//gokernel:parallel
func Bound(x []int, scale int) {
	offset := len(x)
	shift := func(n int) int { return n*scale + offset }
	var depth func(int) int
	depth = func(n int) int {
		if n == 0 {
			return shift(1)
		}
		return depth(n/2) + 1
	}
	offset++
	for i := range x {
		x[i] = twice(shift, i) + depth(i)
	}
}

func twice(f func(int) int, n int) int { return f(f(n)) }

func ramp() []float64 {
	x := make([]float64, 40)
	for i := range x {
		x[i] = float64(i + 2)
	}
	return x
}

func Check(t *testing.T) {
	ops := []Op{half, math.Sqrt, nil, named["inc"], named["dec"], late, func(x float64) float64 { return -x }}
	for range slices.Values([]int{1}) {
		ops = append(ops, func(x float64) float64 { return x * x })
	}
	ops = append(ops, func(x float64) float64 { return 1 / x })
	got, want := ramp(), ramp()
	same.OK(t, ApplyKernel(t.Context(), got, ops))
	Apply(want, ops)
	same.Bits(t, got, want)

	chosen := slices.Clone(ops)
	same.OK(t, ChooseKernel(t.Context(), chosen))
	Choose(ops)
	Apply(got, chosen)
	Apply(want, ops)
	same.Bits(t, got, want)

	same.OK(t, ConvertKernel(t.Context(), got, Celsius.Kelvin))
	Convert(want, Celsius.Kelvin)
	same.Bits(t, got, want)
	same.Panic(t, ConvertKernel(t.Context(), got, nil), func() { Convert(want, nil) })

	colors := []color.Color{color.RGBA{200, 10, 30, 255}, color.Gray{7}, &color.CMYK{1, 2, 3, 4}}
	plain := slices.Clone(colors)
	same.OK(t, RecolorKernel(t.Context(), colors, color.Gray16Model))
	Recolor(plain, color.Gray16Model)
	same.Bits(t, colors, plain)

	x, y := make([]int, 50), make([]int, 50)
	same.OK(t, BoundKernel(t.Context(), x, 3))
	Bound(y, 3)
	same.Bits(t, x, y)
}
