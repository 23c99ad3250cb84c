// A panic stops a reduction into fields, which then hold the terms up to that very statement.
package interrupted

import (
	"testing"

	"programs/same"
)

type Tally struct {
	Seen, Sum int
	Half      float64
}

//gokernel:reduce
func (s *Tally) Add(x []int) {
	for _, v := range x {
		s.Seen++
		s.Half += float64(v) / 2
		s.Sum += 1000 / v
	}
}

func Check(t *testing.T) {
	for _, first := range []int{0, 17, 255, 256, 4096, 4199} {
		x := make([]int, 4200)
		for i := range x {
			if i < first || i > first && i%5 != 0 {
				x[i] = i%13 + 1
			}
		}
		got, want := Tally{1, 2, 3}, Tally{1, 2, 3}
		same.Panic(t, got.AddKernel(t.Context(), x), func() { want.Add(x) })
		same.Bits(t, got, want)
	}
}
