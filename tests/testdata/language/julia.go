// Complex numbers: a Julia set painted into part of an *image.RGBA with image/color,
// and the map's escape potential and angle from math/cmplx.
package julia // large

import (
	"image"
	"image/color"
	"math/cmplx"
	"testing"

	"programs/same"
)

// Map is the rational function z² + C + Pole/z².
type Map struct{ C, Pole complex128 }

func (m Map) escape(z complex128, limit int) (complex128, int) {
	for n := range limit {
		if real(z*cmplx.Conj(z)) > 64 {
			return z, n
		}
		z *= z
		z += m.C + m.Pole/z
	}
	return z, limit
}

func shade(z complex128, n, limit int) color.Color {
	switch {
	case n == limit:
		return color.Black
	case imag(z) < 0:
		return color.NRGBA{R: 255, G: uint8(9 * n), B: 40, A: 200}
	}
	return color.YCbCr{Y: uint8(60 + 3*n), Cb: 170, Cr: 90}
}

//gokernel:parallel dims=2
func Paint(img *image.RGBA, m Map, limit int) {
	b := img.Bounds()
	for y := b.Min.Y; y < b.Max.Y; y++ {
		for x := b.Min.X; x < b.Max.X; x++ {
			start := complex(float64(x)+0.5, float64(y)+0.5) / 40
			z, n := m.escape(start, limit)
			img.Set(x, y, shade(z, n, limit))
		}
	}
}

// Bottcher approximates the Böttcher coordinate of a point outside the set.
//
//gokernel:parallel each
func Bottcher(p complex64, m Map) complex128 {
	z, n := m.escape(complex128(p*(1+0.25i)), 30)
	r, theta := cmplx.Polar(cmplx.Exp(cmplx.Log(z) / complex(float64(int(1)<<n), 0)))
	return cmplx.Sqrt(cmplx.Rect(r, theta/2))
}

func Check(t *testing.T) {
	m := Map{C: -0.4 + 0.3i, Pole: 0.0002i}
	page, inset := image.Rect(-70, -50, 70, 50), image.Rect(-61, -45, 58, 44)
	got, want := image.NewRGBA(page), image.NewRGBA(page)
	Paint(want.SubImage(inset).(*image.RGBA), m, 60)
	same.OK(t, PaintKernel(t.Context(), got.SubImage(inset).(*image.RGBA), m, 60))
	same.Bits(t, got, want)

	points := make([]complex64, 1000)
	expected := make([]complex128, len(points))
	for i := range points {
		points[i] = complex64(cmplx.Rect(1.5+float64(i)/300, float64(i)))
		expected[i] = Bottcher(points[i], m)
	}
	coordinates, err := BottcherKernel(t.Context(), points, m)
	same.OK(t, err)
	same.Near(t, coordinates, expected, 1e-12)
}
