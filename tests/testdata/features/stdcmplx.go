// Package math/cmplx, and the normal numbers of math/rand/v2, which rest on Exp and Log.
package stdcmplx

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Row [5]complex128

func row(i int) Row {
	random := rand.New(rand.NewPCG(uint64(i), 1))
	z := complex(random.NormFloat64(), random.ExpFloat64())
	return Row{cmplx.Sqrt(z), cmplx.Pow(z, 1i), cmplx.Tan(z), cmplx.Acos(z), cmplx.Rect(cmplx.Polar(z))}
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
	same.Near(t, got, Rows(12), 1e-12)
}
