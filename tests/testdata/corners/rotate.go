// Variables that trade values on each trip of an inner loop (scalars, structs and slices) all move
// at once, and a value saved before the last update is still the old one after the loop.
package rotate

import (
	"slices"
	"testing"

	"programs/same"
)

type Pair struct{ L, R int }

//gokernel:parallel
func Trade(out [][8]int) {
	for i := range out {
		a, b, c := i, 1000+i, -7*i
		p := Pair{i, 5}
		previous, current := -1, i
		for j := range i % 11 {
			a, b, c = b, c, a
			if j%3 != 1 {
				p = Pair{p.R, p.L}
			}
			previous = current
			current = current*3 + a
		}
		x, y := i+1, 360
		for y != 0 {
			x, y = y, x%y
		}
		out[i] = [8]int{a, b, c, p.L, p.R, previous, current, x}
	}
}

//gokernel:parallel
func PingPong(front, back []uint32, last []uint32) {
	for i := range last {
		from, to := front[4*i:4*i+4], back[4*i:4*i+4]
		for range i % 6 {
			for k := range to {
				to[k] = from[k]*3 + from[(k+1)%4]
			}
			from, to = to, from
		}
		last[i] = from[0] - 2*to[3]
	}
}

func Check(t *testing.T) {
	const n = 700
	got, want := make([][8]int, n), make([][8]int, n)
	Trade(want)
	same.OK(t, TradeKernel(t.Context(), got))
	same.Bits(t, got, want)

	g := [3][]uint32{make([]uint32, 4*n), make([]uint32, 4*n), make([]uint32, n)}
	for i := range g[0] {
		g[0][i], g[1][i] = uint32(i*i), uint32(9000-i)
	}
	w := [3][]uint32{slices.Clone(g[0]), slices.Clone(g[1]), slices.Clone(g[2])}
	PingPong(w[0], w[1], w[2])
	same.OK(t, PingPongKernel(t.Context(), g[0], g[1], g[2]))
	same.Bits(t, g, w)
}
