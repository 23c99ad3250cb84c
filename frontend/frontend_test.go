package frontend

import (
	"testing"

	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/internal/testmodule"
	"github.com/gokernel/gokernel/ir"
)

// translate gives the loops of every instance of every annotated function in a file.
func translate(t *testing.T, src string) (loops []*ir.Loop) {
	t.Helper()
	program, err := load.Load(testmodule.New(t, "-- a.go --\n"+src), ".")
	if err != nil || program.Problems != nil {
		t.Fatal(err, program)
	}
	unit := program.Dirs[0].Units[0]
	_, funcs, err := Outline(unit)
	if err != nil {
		t.Fatal(err)
	}
	probed, err := New(program).Probe(unit, funcs)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range funcs {
		for _, instance := range f.Instances {
			loops = append(loops, probed.Loops(f, instance)...)
		}
	}
	return loops
}

func TestEachInstanceHasItsOwnLoops(t *testing.T) {
	loops := translate(t, `package a

//gokernel:reduce types=int16,float64
func Sum[T int16 | float64](x []T) (sum T) {
	for i := range x {
		x[i] *= 2
	}
	for _, v := range x {
		sum += v
	}
	return sum
}
`)
	want := []struct {
		line    int
		partial int64
	}{{5, 0}, {8, 2}, {8, 2}, {5, 0}, {8, 8}, {8, 8}} // the third of each is the two fused
	if len(loops) != len(want) {
		t.Fatalf("got %d loops", len(loops))
	}
	for i, l := range loops {
		var partial int64
		if l.Partial != nil {
			partial = l.Partial.Size
		}
		if l.Func != "Sum" || l.Pos.File != "a.go" || l.Pos.Line != want[i].line || partial != want[i].partial {
			t.Errorf("loop %d: %s at %s:%d, with a partial result of %d bytes", i, l.Func, l.Pos.File, l.Pos.Line, partial)
		}
		if err := ir.Verify(l.Iterate); err != nil {
			t.Errorf("loop %d: %v", i, err)
		}
	}
}

func TestGenericFunctionsWithoutBodiesAreRefused(t *testing.T) {
	loops := translate(t, `package a

import ("reflect"; "sync")

var once = sync.OnceValue(func() int { return 1 })

//gokernel:parallel
func F(x []int) {
	for i := range x {
		_ = reflect.TypeFor[int]()
		x[i] = 1
	}
}
`)
	for v := range loops[0].Iterate.Values() {
		if v.Op == ir.Refuse && v.Pos.Line == 10 {
			return
		}
	}
	t.Errorf("no refusal on line 10 in\n%s", loops[0].Iterate)
}
