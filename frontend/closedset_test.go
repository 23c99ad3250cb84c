package frontend

import (
	"path"
	"slices"
	"strings"
	"testing"
)

func TestClosedSet(t *testing.T) {
	loops := translate(t, `package a

import "errors"

type Shape interface{ Area() int }

type Square int

func (s Square) Area() int { return int(s * s) }

type Scene struct {
	Size  int
	Shape Shape
	Scale func(int) int
	Err   error
}

func double(n int) int { return 2 * n }

func Dead() func(int) int {
	if false {
		return func(int) int { return 0 }
	}
	return func(int) int { return 1 }
}

func Live() func(int) int { return func(int) int { return 1 } }

var _ = errors.New

//gokernel:parallel
func F(x []int, errs []error, s *Scene) {
	for i := range x {
		x[i] = s.Size
	}
	for i := range x {
		errs[i] = s.Err
	}
	for i := range x {
		x[i] = Shape(Square(s.Size)).Area()
	}
	for i := range x {
		x[i] = s.Shape.Area()
	}
	for i := range x {
		x[i] = s.Scale(i)
	}
}
`)
	// The literals of Dead have no sure names, and are known only by their lines.
	for i, want := range [][]string{nil, nil, {"Square"}, {"*Square", "Square", "plainError"}, {"", "", "Live.func1", "double"}} {
		var got []string
		for _, typ := range loops[i].Types {
			got = append(got, strings.Repeat("*", strings.Count(typ.Name, "*"))+path.Ext(typ.Name)[1:])
		}
		for _, fn := range loops[i].Funcs {
			_, name, _ := strings.Cut(path.Base(fn.Symbol), ".")
			got = append(got, name)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("loop %d has %q, want %q", i, got, want)
		}
	}
}
