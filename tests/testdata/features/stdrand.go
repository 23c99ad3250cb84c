// The generators of math/rand/v2.
package stdrand

import (
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Row struct {
	Dice, Wide uint64
	Uniform    float64
	Order      []int
	Stream     uint64
}

func row(i int) (r Row) {
	pcg := rand.New(rand.NewPCG(uint64(i), 7))
	r.Dice, r.Wide, r.Uniform, r.Order = pcg.Uint64N(6), pcg.Uint64(), pcg.Float64(), pcg.Perm(i)
	chacha := rand.NewChaCha8([32]byte{byte(i), 31: 1})
	for range 130 { // enough for it to reseed itself
		r.Stream = 3*r.Stream + chacha.Uint64()
	}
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
