// Conditional accumulators that do not start at their identity: the starting value counts exactly
// once, whether all, some or none of the iterations contribute, and again on a second call.
package seeded // large

import (
	"testing"

	"programs/same"
)

type Ledger struct {
	Hits, Credit, Budget int
	Scale                uint64
	Common, Seen, Parity uint32
	Floor                int
}

//gokernel:reduce
func (l *Ledger) Post(x []int, above, bonus int) int {
	score := bonus
	for _, v := range x {
		if v > above {
			l.Hits++
			l.Credit += v
			l.Budget -= v
			l.Scale *= uint64(2*v + 1)
			l.Common &= uint32(v) | 0xffff0000
			l.Seen |= uint32(v)
			l.Parity ^= uint32(v) * 40503
			l.Floor = min(l.Floor, v)
			score += 2
		}
		if v > above+100 {
			score += v
		}
	}
	return score
}

func Check(t *testing.T) {
	for _, n := range []int{1, 64, 1000, 70_001} {
		x := make([]int, n)
		for i := range x {
			x[i] = 10 + i*37%1000
		}
		for _, above := range []int{0, 500, 5000} {
			got := Ledger{11, -700, 1 << 40, 3, 0x0ff0ffff, 1 << 30, 0xabcdef, 200}
			want := got
			for range 2 {
				score, err := got.PostKernel(t.Context(), x, above, 1_000_003)
				same.OK(t, err)
				same.Bits(t, score, want.Post(x, above, 1_000_003))
				same.Bits(t, got, want)
			}
		}
	}
}
