// What Go does not evaluate, the order of what it does, and the names of types in generic functions.
package evaluation

import (
	"fmt"
	"testing"
	"unsafe"

	"programs/same"
)

type holder struct {
	row   *[2]int
	cells [2]int
}

func size[T any](x []T, i int) int { return int(unsafe.Sizeof([2]T{x[i]})) }

//gokernel:parallel
func Skip(out, x []int, rows [][2]int, m map[bool][3]int) {
	for i := range out {
		for range [2]int{x[i], x[i+1]} {
			out[i]++
		}
		for range &[3]any{x[i], map[int]int{1: x[i]}, [2]int(x)} {
			out[i]++
		}
		for k := range (holder{row: &rows[i]}).cells {
			out[i] += k
		}
		for k := range m[i > 1 || !(x[i] > 0 && x[i+1] > 0)] {
			out[i] += k
		}
		out[i] += size(x, i) + len([1]int{x[i]})
	}
}

func walk[A ~[2]int](rows []A, i int) {
	for range rows[i] {
	}
}

//gokernel:parallel
func Evaluate(modes []int, rows [][2]int) {
	for i, mode := range modes {
		switch mode {
		case 0:
			walk(rows, i)
		case 1:
			for range [2]any{new(int), rows[i]} {
			}
		case 2:
			for range [2]any{make(map[int]int), rows[i]} {
			}
		}
	}
}

func raise(p *int) int { *p += 10; return 1 }

//gokernel:parallel
func Order(out [][7]int) {
	for i := range out {
		x := i
		var a, b = x, raise(&x)
		var (
			c, d = x, 2
			e    = raise(&x)
		)
		var f int
		g := x + raise(&x)
		out[i] = [7]int{a, b, c, d, e, f, g}
	}
}

func names[A, B any](a A) (text string) {
	type inner struct{ a A }
	type outer struct{ in []inner }
	type generic[C any] struct{}
	defer func() { text += recover().(error).Error() }()
	text = fmt.Sprintf("%T %T %T ", outer{}, outer{}.in, generic[int8]{})
	_ = any(a).(*outer)
	return text
}

//gokernel:parallel
func Name(out []string) {
	for i := range out {
		out[i] = names[int, holder](i) + names[string, bool]("")
	}
}

//gokernel:parallel
func Call(out []int, funcs []func(int8) int) {
	for i := range out {
		out[i] = funcs[i](0)
	}
}

//go:noinline
func literals() []func(int8) int {
	for range [1]any{func() {}} {
	}
	return []func(int8) int{
		func(int8) int { return 1 },
		func(int8) int { return 2 },
		func(int8) int { return 3 },
	}
}

func Check(t *testing.T) {
	got, want := make([]int, 3), make([]int, 3)
	same.OK(t, SkipKernel(t.Context(), got, nil, nil, nil))
	Skip(want, nil, nil, nil)
	same.Bits(t, got, want)
	for mode := range 3 {
		same.Panic(t, EvaluateKernel(t.Context(), []int{mode}, nil), func() { Evaluate([]int{mode}, nil) })
	}

	same.OK(t, CallKernel(t.Context(), got, literals()))
	Call(want, literals())
	same.Bits(t, got, want)

	read, wantRead := make([][7]int, 2), make([][7]int, 2)
	same.OK(t, OrderKernel(t.Context(), read))
	Order(wantRead)
	same.Bits(t, read, wantRead)

	texts, wantTexts := make([]string, 2), make([]string, 2)
	same.OK(t, NameKernel(t.Context(), texts))
	Name(wantTexts)
	same.Bits(t, texts, wantTexts)
}
