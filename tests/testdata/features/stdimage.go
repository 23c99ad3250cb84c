// Packages image and image/color.
package stdimage

import (
	"image"
	"image/color"
	"testing"

	"programs/same"
)

type Row struct {
	Picture *image.NRGBA
	Gray    color.Color
	Nearest int
}

func row(i int) (r Row) {
	r.Picture = image.NewNRGBA(image.Rect(-1, 0, 2, 2+i%2))
	for y := range 3 {
		r.Picture.Set(y-1, y, color.YCbCr{uint8(20 * i), 100, uint8(90 * y)})
	}
	corner := r.Picture.SubImage(image.Rect(0, 1, 9, 9))
	c := corner.At(corner.Bounds().Min.X, 1)
	r.Gray = color.GrayModel.Convert(c)
	r.Nearest = color.Palette{color.Black, color.White, color.RGBA{200, 0, 0, 255}}.Index(c)
	return r
}

//gokernel:parallel
func Rows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = row(i)
	}
	return rows
}

func Check(t *testing.T) {
	got, err := RowsKernel(t.Context(), 12)
	same.OK(t, err)
	same.Bits(t, got, Rows(12))
}
