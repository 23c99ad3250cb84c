// One array reached by two routes (passed twice, or held by two different structs) is still one
// array: a write by one route is seen by the other, and neither copy overwrites the other.
package views

import (
	"slices"
	"testing"

	"programs/same"
)

type Signal struct{ Samples []int32 }

type Channel struct {
	Gain int32
	Data []int32
}

//gokernel:parallel
func Both(a, b, seen []int32) {
	for i := range a {
		before := b[i]
		a[i] += 5
		b[i] *= 3
		seen[i] = a[i] - before
	}
}

//gokernel:parallel
func Process(s *Signal, c *Channel) {
	for i := range s.Samples {
		s.Samples[i] += int32(i)
	}
	for i := range c.Data {
		c.Data[i] *= c.Gain
		s.Samples[i]--
	}
}

func Check(t *testing.T) {
	const n = 3001
	var got, want [3][]int32
	for k := range got {
		got[k] = make([]int32, n)
		for i := range n {
			got[k][i] = int32(i*(k+2) - 50)
		}
		want[k] = slices.Clone(got[k])
	}
	for _, p := range [][3]int{{0, 1, 2}, {0, 0, 2}, {0, 1, 1}, {1, 1, 1}, {0, 1, 2}} {
		Both(want[p[0]], want[p[1]], want[p[2]])
		same.OK(t, BothKernel(t.Context(), got[p[0]], got[p[1]], got[p[2]]))
		same.Bits(t, got, want)
	}
	for _, data := range [][2][]int32{{got[1], want[1]}, {got[0], want[0]}, {got[0][:100], want[0][:100]}} {
		Process(&Signal{want[0]}, &Channel{7, data[1]})
		same.OK(t, ProcessKernel(t.Context(), &Signal{got[0]}, &Channel{7, data[0]}))
		same.Bits(t, got, want)
	}
}
