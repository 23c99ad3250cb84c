// Bins that accessors find, and bins whose last field the loop also reads in another part of the struct.
package binaccessors

import (
	"testing"

	"programs/same"
)

type Matrix struct {
	Cols int
	Data []int32
}

func (m *Matrix) At(i, j int) int32 { return m.Data[i*m.Cols+j] }
func (m *Matrix) Row(i int) []int32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

//gokernel:reduce
func SumByLabel(sums, x *Matrix, rows int) {
	for i := range rows {
		row := sums.Row(int(x.At(i, 0)))
		for j := range row {
			row[j] += x.At(i, j)
		}
		sums.Row(int(x.At(i, 1)))[0]--
	}
}

type Vec struct{ X, Y int32 }

type Mass struct{ Position, Force Vec }

type Spring struct{ A, B *Mass }

//gokernel:reduce
func Pull(springs []Spring, anchor *Mass) {
	for _, s := range springs {
		d := s.B.Position.X - s.A.Position.X
		s.A.Force.X += d
		s.B.Force.X -= d
		anchor.Force.X++
	}
}

func Check(t *testing.T) {
	const rows, labels = 500, 5
	x := &Matrix{3, make([]int32, 3*rows)}
	for i := range x.Data {
		x.Data[i] = int32(i * i % 13 % labels)
	}
	got, want := &Matrix{3, make([]int32, 3*labels)}, &Matrix{3, make([]int32, 3*labels)}
	SumByLabel(want, x, rows)
	same.OK(t, SumByLabelKernel(t.Context(), got, x, rows))
	same.Bits(t, got, want)

	net := func() (springs []Spring) {
		var masses [labels]*Mass
		for k := range masses {
			masses[k] = &Mass{Position: Vec{X: int32(k * k)}}
		}
		for i := range rows {
			springs = append(springs, Spring{masses[x.At(i, 0)], masses[x.At(i, 2)]})
		}
		return springs
	}
	pulled, plain := net(), net()
	Pull(plain, plain[0].A)
	same.OK(t, PullKernel(t.Context(), pulled, pulled[0].A))
	same.Bits(t, pulled, plain)
}
