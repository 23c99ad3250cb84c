// Every iteration has a 32 KiB array of its own, indexed by data, in a map and in a reduction:
// a whole group of such iterations must neither overflow a stack nor share the storage.
package biglocals // large

import (
	"testing"

	"programs/same"
)

const slots = 4096

func chase(seed uint64) uint64 {
	var table [slots]uint64
	for k := range table {
		seed = seed*6364136223846793005 + 1442695040888963407
		table[k] = seed
	}
	at := seed >> 40 % slots
	for range 64 {
		seed += table[at]
		table[at] = seed
		at = seed >> 33 % slots
	}
	return seed
}

//gokernel:parallel
func Digests(out []uint64) {
	for i := range out {
		out[i] = chase(uint64(i))
	}
}

//gokernel:reduce
func Combined(n int) (all uint64) {
	for i := range n {
		all ^= chase(uint64(i) + 99)
	}
	return all
}

func Check(t *testing.T) {
	for _, n := range []int{3, 4096} {
		got, want := make([]uint64, n), make([]uint64, n)
		Digests(want)
		same.OK(t, DigestsKernel(t.Context(), got))
		same.Bits(t, got, want)
	}
	all, err := CombinedKernel(t.Context(), 1500)
	same.OK(t, err)
	same.Bits(t, all, Combined(1500))
}
