// Marked inner loops that reach an accumulator under a second name, and so keep their order.
package innernames

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Names(x []int, out [][7]float64) {
	//gokernel:parallel
	for i, v := range x {
		var a [2]float64
		k := v % 2
		//gokernel:reduce
		for j := range 300 {
			a[0] += float64(j)
			a[k]++
		}

		var b, c float64
		dst := &b
		if k == 0 {
			dst = &c
		}
		//gokernel:reduce
		for j := range 300 {
			b += float64(j)
			*dst++
		}

		var d [2]float64
		var read float64
		//gokernel:reduce
		for j := range 300 {
			d[0] += float64(j)
			value := d[j%2]
			read += value
		}

		var e, called float64
		get := func() float64 { return e }
		//gokernel:reduce
		for j := range 300 {
			e += float64(j)
			called += get()
		}

		var f, yielded float64
		once := func(yield func(float64) bool) { yield(f) }
		//gokernel:reduce
		for j := range 300 {
			f += float64(j)
			for value := range once {
				yielded += value
			}
		}

		var row [40]float64
		//gokernel:reduce
		for _, value := range row[:] {
			row[20] += value + 1
		}

		own := out[i][6:]
		//gokernel:reduce
		for j := range 300 {
			out[i][6] += float64(j)
			own[0]++
		}
		copy(out[i][:], []float64{a[0] - a[1], b - c, read, called, yielded, row[20]})
	}
}

func Check(t *testing.T) {
	x := []int{0, 1, 2, 3, 5}
	got, want := make([][7]float64, len(x)), make([][7]float64, len(x))
	same.OK(t, NamesKernel(t.Context(), x, got))
	Names(x, want)
	same.Bits(t, got, want)
}
