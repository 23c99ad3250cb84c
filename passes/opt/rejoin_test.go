package opt_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
)

// returnEarly has some blocks of f return a number of their own, if a parameter has a certain bit.
func returnEarly(r *rand.Rand, f *ir.Func) {
	for i, block := range slices.Clone(f.Blocks) {
		if r.IntN(3) > 0 {
			continue
		}
		b := &ir.Builder{Func: f, Block: block}
		rest, leaving := block.Split(len(block.Values)-1), f.NewBlock()
		bits := b.Op(ir.And, f.Params[2+r.IntN(2)], b.Long(7<<r.IntN(4)))
		b.Branch(b.Op(ir.Eq, bits, b.Long(0)), leaving, rest)
		b.Block = leaving
		b.Return(b.Long(int64(i + 1)))
	}
}

func TestRejoinKeepsMeaning(t *testing.T) {
	veils := 0
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		f := randomProgram(r, 3, randomProgram(r, 1))
		if returnEarly(r, f); seed%2 == 0 {
			opt.Simplify(f)
		}
		before := f.Clone(f.Name)
		rejoin(f)
		golden.Verify(t, f)
		opt.Simplify(f)
		if !slices.Equal(behaviour(t, f, seed), behaviour(t, before, seed)) {
			t.Fatalf("seed %d: the meaning of\n%s\nis changed to\n%s", seed, before, f)
		}
		for v := range f.Values() {
			if v.Op == ir.Veil {
				veils++
			}
		}
	}
	if veils < int(*seeds)/4 {
		t.Errorf("only %d joins have early returns through them", veils)
	}
}
