package ir_test

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
)

func TestNaturalLoopsNest(t *testing.T) {
	f := golden.Parse(t, `func f(bool %c) {
		@0:
			jump @1
		@1:
			branch %c, @2, @4
		@2:
			branch %c, @2, @3
		@3:
			branch %c, @1, @5
		@4:
			jump @1
		@5:
			return
		@unreachable:
			jump @3
		}`)[0]
	b := f.Blocks
	forest := f.NaturalLoops(f.Dominators())
	if len(forest.Loops) != 2 || forest.Irreducible {
		t.Fatalf("got %+v", forest)
	}
	outer, inner := forest.Loops[0], forest.Loops[1]
	if outer.Header != b[1] || len(outer.Blocks) != 4 || !slices.Equal(outer.Latches, b[3:5]) || !slices.Equal(outer.Children, forest.Loops[1:]) {
		t.Errorf("the outer loop is %+v", outer)
	}
	if inner.Parent != outer || inner.Depth != 2 || !slices.Equal(inner.Blocks, b[2:3]) {
		t.Errorf("the inner loop is %+v", inner)
	}
	for i, want := range []*ir.NaturalLoop{nil, outer, inner, outer, outer, nil, nil} {
		if forest.Innermost(b[i]) != want || outer.Contains(b[i]) != (want != nil) || inner.Contains(b[i]) != (want == inner) {
			t.Errorf("@%d is in the wrong loops", i)
		}
	}
}

func TestCycleWithTwoEntriesIsNoLoop(t *testing.T) {
	f := golden.Parse(t, "func f(bool %c) {\nbranch %c, @a, @b\n@a:\njump @b\n@b:\njump @a\n}")[0]
	if forest := f.NaturalLoops(f.Dominators()); len(forest.Loops) != 0 || !forest.Irreducible {
		t.Errorf("got %+v", forest)
	}
}
