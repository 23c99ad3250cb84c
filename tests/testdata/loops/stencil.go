// Stencils on [][]float32 whose rows are windows of one array, bottom up: borders are skipped or
// clamped, rows may be ragged or nil, and everything between the windows must stay as it was.
package stencil

import (
	"testing"

	"programs/same"
)

var weights = [3][3]float32{{0.05, 0.1, 0.07}, {0.11, 0.3, 0.13}, {0.03, 0.12, 0.09}}

//gokernel:parallel dims=2
func Laplace(dst, src [][]float32, w int, h2 float32) {
	h := len(src)
	for y := 1; y < h-1; y++ {
		for x := 1; x <= w-2; x++ {
			dst[y][x] = (src[y-1][x] + src[y+1][x] + src[y][x-1] + src[y][x+1] - 4*src[y][x]) / h2
		}
	}
}

func clamp(i, n int) int { return min(max(i, 0), n-1) }

//gokernel:parallel
func Blur(dst, src [][]float32) {
	for y, row := range dst {
		for x := range row {
			var sum float32
			for dy, line := range weights {
				near := src[clamp(y+dy-1, len(src))]
				if len(near) == 0 {
					continue
				}
				for dx, weight := range line {
					sum += weight * near[clamp(x+dx-1, len(near))]
				}
			}
			row[x] = sum
		}
	}
}

func grid(w, h int, scale float32) (rows [][]float32, all []float32) {
	all = make([]float32, (w+1)*h)
	for i := range all {
		all[i] = scale * float32(i*7919%1009)
	}
	for y := h - 1; y >= 0; y-- {
		rows = append(rows, all[y*(w+1):][:w])
	}
	return rows, all
}

func Check(t *testing.T) {
	for _, size := range [][2]int{{0, 0}, {1, 1}, {2, 9}, {3, 3}, {9, 2}, {130, 67}, {5, 600}} {
		w, h := size[0], size[1]
		// The second scale keeps every value subnormal, which a device must not flush to zero.
		for _, scale := range []float32{0.013, 1e-43} {
			src, _ := grid(w, h, scale)
			got, gotAll := grid(w, h, -1)
			want, wantAll := grid(w, h, -1)
			Laplace(want, src, w, 0.3)
			same.OK(t, LaplaceKernel(t.Context(), got, src, w, 0.3))
			same.Bits(t, gotAll, wantAll)

			for y := 3; y < h; y += 4 {
				src[y], src[y-1] = nil, src[0]
				got[y-2], want[y-2] = got[y-2][:y%w], want[y-2][:y%w]
			}
			Blur(want, src)
			same.OK(t, BlurKernel(t.Context(), got, src))
			same.Bits(t, gotAll, wantAll)
			same.Bits(t, got, want)
		}
	}
}
