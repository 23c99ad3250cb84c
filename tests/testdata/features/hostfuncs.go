// Funcs that the host hands to a kernel, and that a kernel hands back.
package hostfuncs

import (
	"image/color"
	"math/bits"
	"slices"
	"testing"

	"programs/same"
)

type Op func(uint64) uint64

type Celsius uint64

func (c Celsius) Kelvin() uint64 { return uint64(c) + 273 }

func half(x uint64) uint64 { return x / 2 }

var named = map[string]Op{
	"inc": func(x uint64) uint64 { return x + 1 },
	"dec": func(x uint64) uint64 { return x - 1 },
}

var late Op

func init() { late = func(x uint64) uint64 { return x * 7 } }

//gokernel:parallel
func Apply(x []uint64, ops []Op) {
	for i := range x {
		if op := ops[i%len(ops)]; op != nil {
			x[i] = op(x[i])
		}
	}
}

//gokernel:parallel
func Convert(out []uint64, convert func(Celsius) uint64) {
	for i := range out {
		out[i] = convert(Celsius(i))
	}
}

//gokernel:parallel
func Choose(ops []Op) {
	for i := range ops {
		ops[i] = []Op{half, bits.Reverse64, ops[i]}[i%3]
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

// inlined makes a copy of its literal, under another name, wherever it is called.
func inlined() Op { return func(x uint64) uint64 { return x ^ 5 } }

//gokernel:parallel
func Table(x []uint64) {
	ops := []Op{
		func(x uint64) uint64 { return x + 3 },
		func(x uint64) uint64 { return x * 3 },
	}
	for i := range x {
		x[i] = ops[i%2](x[i])
	}
}

func ramp() []uint64 {
	x := make([]uint64, 40)
	for i := range x {
		x[i] = uint64(i + 2)
	}
	return x
}

func Check(t *testing.T) {
	ops := []Op{half, bits.Reverse64, nil, named["inc"], named["dec"], late, func(x uint64) uint64 { return -x }}
	for op := range slices.Values([]Op{bits.ReverseBytes64}) { // its body is no numbered literal
		ops = append(ops, op)
	}
	ops = append(ops, inlined(), func(x uint64) uint64 { return x * x })
	got, want := ramp(), ramp()
	same.OK(t, ApplyKernel(t.Context(), got, ops))
	Apply(want, ops)
	same.Bits(t, got, want)

	same.OK(t, TableKernel(t.Context(), got))
	Table(want)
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
