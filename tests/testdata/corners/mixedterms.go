// Type parameters whose constraints list types of different build, in either order.
package mixedterms

import (
	"testing"

	"programs/same"
)

const n = 3000

//gokernel:reduce types=[8]int,[]int
func Count[S []int | [8]int](x []int, bins S) S {
	for _, v := range x {
		bins[v&7]++
	}
	return bins
}

//gokernel:parallel types=[]int,[n]int
func Fill[S []int | [n]int](x S) S {
	for i := range n {
		x[i] = i + 1
	}
	return x
}

func set(p *int, v int) { *p = v }

//gokernel:parallel types=[n]int
func Lend[S *[n]int | [n]int](x S) S {
	for i := range n {
		set(&x[i], i+1)
	}
	return x
}

//gokernel:reduce types=[]int
func Rows[S [8]int | []int](x []int, rows []S) {
	for _, v := range x {
		row := rows[v&1]
		row[v&7]++
	}
}

// Only arrays are in both lists.
//
//gokernel:parallel types=[n]int
func Both[S interface {
	[]int | [n]int
	~[n]int
}](x S) S {
	for i, v := range x {
		x[i] = v + i
	}
	return x
}

//gokernel:reduce types=uint8
func Wrap[K int | uint8](bins []int) {
	for i := range n {
		bins[K(i)]++
	}
}

func Check(t *testing.T) {
	ctx := t.Context()
	check := func(got any, err error) func(any) {
		return func(want any) {
			t.Helper()
			same.OK(t, err)
			same.Bits(t, got, want)
		}
	}
	x := Fill(make([]int, n))
	check(CountKernel(ctx, x, [8]int{}))(Count(x, [8]int{}))
	check(CountKernel(ctx, x, make([]int, 8)))(Count(x, make([]int, 8)))
	check(FillKernel(ctx, [n]int{}))(Fill([n]int{}))
	check(FillKernel(ctx, make([]int, n)))(x)
	check(LendKernel(ctx, [n]int{}))(Lend([n]int{}))
	check(BothKernel(ctx, [n]int{1}))(Both([n]int{1}))

	got, want := [][]int{make([]int, 256), make([]int, 8)}, [][]int{make([]int, 256), make([]int, 8)}
	Rows(x, want)
	check(got, RowsKernel(ctx, x, got))(want)
	Wrap[uint8](want[0])
	check(got, WrapKernel[uint8](ctx, got[0]))(want)
}
