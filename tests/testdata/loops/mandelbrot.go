// A dims=2 nest with a divergent inner loop, on padded images of awkward shapes. The orbit is chaotic,
// so one fused multiply-add shows; a short image must fail at the first pixel in row order.
package mandelbrot // large

import (
	"slices"
	"testing"

	"programs/same"
)

type View struct{ Left, Top, Width, Height float64 }

type Pixel struct {
	Steps uint16
	Norm  float64
}

//gokernel:parallel dims=2
func Render(v View, w, h, stride int, limit uint16, image []Pixel) {
	dx, dy := v.Width/float64(w), v.Height/float64(h)
	for y := range h {
		for x := range w {
			cr, ci := v.Left+float64(x)*dx, v.Top-float64(y)*dy
			var re, im float64
			var steps uint16
			for steps < limit {
				re, im = re*re-im*im+cr, 2*re*im+ci
				if re*re+im*im > 4 {
					break
				}
				steps++
			}
			image[y*stride+x] = Pixel{steps, re*re + im*im}
		}
	}
}

func blank(n int) []Pixel { return slices.Repeat([]Pixel{{9999, -1}}, n) }

func Check(t *testing.T) {
	v := View{-2.1, 1.2, 2.9, 2.4}
	for _, size := range [][2]int{{0, 5}, {5, 0}, {-3, -4}, {1, 1}, {1, 700}, {700, 1}, {17, 33}, {259, 131}} {
		w, h := size[0], size[1]
		stride := max(w, 0) + 3
		got, want := blank(stride*max(h, 1)), blank(stride*max(h, 1))
		Render(v, w, h, stride, 300, want)
		same.OK(t, RenderKernel(t.Context(), v, w, h, stride, 300, got))
		same.Bits(t, got, want)
	}

	got, want := blank(100*41+77), blank(100*41+77)
	err := RenderKernel(t.Context(), v, 90, 80, 100, 50, got)
	same.Panic(t, err, func() { Render(v, 90, 80, 100, 50, want) })
	same.Bits(t, got, want)
}
