// Partial results too large for registers or for a full group, with odd fields and a pointer in them.
package partials

import (
	"testing"

	"programs/same"
)

type Summary struct {
	Odd   bool
	Bins  [70]int32
	First *int
	Last  uint8
}

func (a Summary) merge(b Summary) Summary {
	for k := range a.Bins {
		a.Bins[k] += b.Bins[k]
	}
	if a.First == nil {
		a.First = b.First
	}
	a.Odd, a.Last = a.Odd != b.Odd, b.Last
	return a
}

func summary(p *int) Summary {
	s := Summary{Odd: *p%2 == 1, Last: uint8(*p)}
	s.Bins[*p%len(s.Bins)] = 1
	if *p > 90 {
		s.First = p
	}
	return s
}

//gokernel:reduce
func Summarize(x []int) (s Summary) {
	for i := range x {
		s = s.merge(summary(&x[i]))
	}
	return s
}

func Check(t *testing.T) {
	x := make([]int, 75)
	for i := range x {
		x[i] = i * 7 % 97
	}
	got, err := SummarizeKernel(t.Context(), x)
	same.OK(t, err)
	want := Summarize(x)
	same.Bits(t, got, want)
	same.Bits(t, got.First == want.First, true)
}
