package passes

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/gokernel/gokernel/frontend"
	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/ir"
)

// sampleLoops translates testdata/loops once, and gives each function's loop by the function's name.
var sampleLoops = sync.OnceValues(func() (map[string]*ir.Loop, error) {
	program, err := load.Load(".", "./testdata/loops")
	if err != nil {
		return nil, err
	}
	if err := program.Problems.Err(); err != nil {
		return nil, err
	}
	if len(program.Dirs) != 1 || len(program.Dirs[0].Units) != 1 {
		return nil, errors.New("testdata/loops is not one annotated package")
	}
	source := program.Dirs[0].Units[0]
	_, funcs, err := frontend.Outline(source)
	if err != nil {
		return nil, err
	}
	probed, err := frontend.New(program).Probe(source, funcs)
	if err != nil {
		return nil, err
	}
	loops := map[string]*ir.Loop{}
	for _, f := range funcs {
		loops[f.Name] = probed.Loops(f, f.Instances[0])[0]
	}
	return loops, nil
})

func sampleLoop(t *testing.T, name string) *ir.Loop {
	t.Helper()
	loops, err := sampleLoops()
	if err != nil {
		t.Fatal(err)
	}
	if loops[name] == nil {
		t.Fatalf("testdata/loops has no function %s", name)
	}
	return loops[name]
}

// compileThrough stops the pipeline after the pass named last.
func compileThrough(t *testing.T, name, last string) *unit {
	t.Helper()
	end := slices.IndexFunc(pipeline, func(p pass) bool { return p.name == last })
	if end < 0 {
		t.Fatalf("there is no pass %q", last)
	}
	u := newUnit(sampleLoop(t, name))
	if err := u.apply(pipeline[:end+1]); err != nil {
		t.Fatal(err)
	}
	return u
}

func compileSample(t *testing.T, name string) *Result {
	t.Helper()
	result, err := Compile(sampleLoop(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return result
}
