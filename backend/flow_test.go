package backend

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

var flowSeed = flag.Uint64("seed", 1, "the seed of TestRandomKernels")

// TestRandomKernels covers control flow of any shape, phis that trade values, calls,
// expressions of several operations, and memory that is read as another type.
func TestRandomKernels(t *testing.T) {
	var trials []*trial
	irreducible := 0
	for i := range 16 {
		tr := randomTrial(fmt.Sprint("random", i), rand.New(rand.NewPCG(*flowSeed, uint64(i))))
		if tr.kernel.NaturalLoops(tr.kernel.Dominators()).Irreducible {
			irreducible++
		}
		trials = append(trials, tr)
	}
	if irreducible == 0 || irreducible == len(trials) {
		t.Errorf("%d of %d kernels are irreducible; want both kinds", irreducible, len(trials))
	}
	compare(t, trials)
}

// A row is a trace of the values seen, fuel for jumps backward, and scratch
// memory. The other two spaces have as much scratch memory for each thread.
const (
	traceAt      = 0
	fuelAt       = 8
	scratchAt    = 16
	scratchBytes = 32
	rowWords     = (scratchAt + scratchBytes) / 8
)

var randomTypes = []ir.Type{ir.Bool, ir.I8, ir.I16, ir.I32, ir.I64, ir.I64, ir.I64}

// A generator fills blocks with operations on the values that dominate them.
type generator struct {
	*ir.Builder
	random  *rand.Rand
	row     *ir.Value
	scratch [3]*ir.Value // by space
	pool    []*ir.Value
	spaces  int // how many it may use
	callees []*ir.Func
}

func randomTrial(name string, random *rand.Rand) *trial {
	tr, b, row := newTrial(name, rowWords)
	g := &generator{Builder: b, random: random, row: row, spaces: 3}
	for range random.IntN(4) {
		g.callees = append(g.callees, randomCallee(random, g.callees))
	}
	g.Func.GroupBytes = lanes * scratchBytes
	g.body(4 + random.IntN(14))
	for range 2 * lanes {
		tr.rows = append(tr.rows, 0, 40)
		for range scratchBytes / 8 {
			tr.rows = append(tr.rows, int64(random.Uint64()))
		}
	}
	tr.describe = func(column int, _ []int64) string { return fmt.Sprintf("word %d of\n%s", column, tr.kernel) }
	return tr
}

// randomCallee takes the row first. All have one name.
func randomCallee(random *rand.Rand, callees []*ir.Func) *ir.Func {
	f := &ir.Func{Name: "example.com/a.(*T[int]).f"}
	g := &generator{Builder: ir.NewBuilder(f), random: random, row: f.NewParam(ir.Ptr, "row"), spaces: 2, callees: callees}
	for range random.IntN(5) {
		g.pool = append(g.pool, f.NewParam(g.anyType(), ""))
	}
	for range random.IntN(4) {
		f.Results = append(f.Results, g.anyType())
	}
	g.body(1 + random.IntN(6))
	return f
}

func (g *generator) body(blocks int) {
	b, random := g.Builder, g.random
	g.start()
	g.link(blocks)

	dom, pools := b.Func.Dominators(), map[*ir.Block][]*ir.Value{}
	for _, block := range dom.Order {
		if block != b.Func.Entry() {
			g.Block, g.pool = block, slices.Clone(pools[dom.Parent(block)])
			g.fill()
		}
		g.finish()
		pools[block] = g.pool
	}
	for _, block := range dom.Order {
		for _, phi := range block.Phis() {
			for _, pred := range block.Preds {
				g.pool = pools[pred]
				if dom.Dominates(block, pred) && random.IntN(2) == 0 {
					g.pool = block.Phis()
				}
				phi.Args = append(phi.Args, g.pick(phi.Type))
			}
		}
	}
}

// start copies the row's scratch memory to the other spaces.
func (g *generator) start() {
	g.Func.PrivateBytes = scratchBytes
	zero, lane := g.Func.Const(ir.Ptr, 0), g.Resize(g.Emit(ir.LaneID, ir.I32), ir.I64, false)
	g.scratch = [...]*ir.Value{
		ir.Global:  g.Offset(g.row, scratchAt),
		ir.Private: zero,
		ir.Group:   g.Emit(ir.Offset, ir.Ptr, zero, g.Op(ir.Mul, lane, g.Long(scratchBytes))),
	}
	for at := int64(0); at < scratchBytes; at += 8 {
		word := g.Emit(ir.Load, ir.I64, g.Offset(g.scratch[ir.Global], at))
		for space := ir.Private; space < ir.Space(g.spaces); space++ {
			g.Emit(ir.Store, ir.Void, g.Offset(g.scratch[space], at), word).Space = space
		}
		g.pool = append(g.pool, word, g.Resize(word, randomTypes[1+at/8], false))
	}
}

// link adds blocks, each with an edge forward and perhaps another to anywhere. Control can reach them all.
func (g *generator) link(count int) {
	for range count {
		g.Func.NewBlock()
	}
	blocks := g.Func.Blocks
	for i, b := range blocks[:count] {
		next := i + 1
		if len(blocks[next].Preds) > 0 {
			next = min(count, next+g.random.IntN(4))
		}
		b.Link(blocks[next])
		if other := min(count, max(1, i-4+g.random.IntN(10))); other != next && g.random.IntN(4) > 0 {
			b.Link(blocks[other])
			if g.random.IntN(2) == 0 {
				slices.Reverse(b.Succs)
			}
		}
	}
}

func (g *generator) anyType() ir.Type { return randomTypes[g.random.IntN(len(randomTypes))] }

// pick is a value of type t, and most often a recent one.
func (g *generator) pick(t ir.Type) *ir.Value {
	for _, v := range slices.Backward(g.pool) {
		if v.Type == t && g.random.IntN(3) == 0 {
			return v
		}
	}
	return g.Func.Const(t, int64(g.random.Uint64())>>g.random.IntN(64))
}

func (g *generator) fill() {
	for range g.random.IntN(3 * len(g.Block.Preds)) {
		g.pool = append(g.pool, g.Emit(ir.Phi, g.anyType()))
	}
	for range g.random.IntN(4) * g.random.IntN(4) {
		switch t := g.anyType(); g.random.IntN(9) {
		case 0:
			g.trace(g.pick(t))
		case 1:
			g.vectors()
		case 2, 3:
			g.access(t)
		case 4:
			g.call()
		default:
			ops := operations(t)
			if o := ops[g.random.IntN(len(ops))]; slices.Contains(randomTypes, o.to) {
				g.pool = append(g.pool, o.apply(g.Builder, []*ir.Value{g.pick(t), g.pick(t), g.pick(t)}))
			}
		}
	}
}

func (g *generator) call() {
	if len(g.callees) == 0 {
		return
	}
	callee, args := g.callees[g.random.IntN(len(g.callees))], []*ir.Value{g.row}
	for _, p := range callee.Params[1:] {
		args = append(args, g.pick(p.Type))
	}
	g.pool = append(g.pool, g.Call(callee, args...)...)
}

func (g *generator) trace(v *ir.Value) {
	at := g.Offset(g.row, traceAt)
	g.Emit(ir.Store, ir.Void, at, g.Op(ir.Add, g.Op(ir.Mul, g.Emit(ir.Load, ir.I64, at), g.Long(31)), asWord(g.Builder, v)))
}

// access loads or stores at a constant or computed place. It loads no Bool, since any byte may lie there.
func (g *generator) access(t ir.Type) {
	space, inside := ir.Space(g.random.IntN(g.spaces)), scratchBytes-t.Size()
	at := g.Offset(g.scratch[space], g.random.Int64()&inside)
	if g.random.IntN(2) == 0 {
		at = g.Emit(ir.Offset, ir.Ptr, g.scratch[space], g.Op(ir.And, g.pick(ir.I64), g.Long(inside)))
	}
	if t == ir.Bool || g.random.IntN(2) == 0 {
		g.Emit(ir.Store, ir.Void, at, g.pick(t)).Space = space
		return
	}
	v := g.Emit(ir.Load, t, at)
	v.Space, g.pool = space, append(g.pool, v)
}

func (g *generator) vectors() {
	count := int64(2) << g.random.IntN(2)
	t := ir.IntOfSize(16 / count)
	at := func() *ir.Value { return g.Offset(g.scratch[ir.Global], 16*g.random.Int64N(scratchBytes/16)) }
	tuple, stored := g.Emit(ir.LoadVec, ir.Tuple, at()), []*ir.Value{at()}
	tuple.Int = count
	for i := range int(count) {
		g.pool = append(g.pool, g.Extract(tuple, t, i))
		stored = append(stored, g.pick(t))
	}
	g.Emit(ir.StoreVec, ir.Void, stored...)
}

// finish ends the block. An edge backward is taken only while there is fuel.
func (g *generator) finish() {
	succs := g.Block.Succs
	if len(succs) == 0 {
		for _, v := range g.pool[max(0, len(g.pool)-12):] {
			g.trace(v)
		}
		var results []*ir.Value
		for _, t := range g.Func.Results {
			results = append(results, g.pick(t))
		}
		g.Return(results...)
		return
	}
	if len(succs) == 1 {
		g.Emit(ir.Jump, ir.Void)
		return
	}
	t := randomTypes[1+g.random.IntN(len(randomTypes)-1)]
	cond := g.Op([]ir.Op{ir.LtS, ir.LeS, ir.LtU, ir.LeU, ir.Ne}[g.random.IntN(5)], g.pick(t), g.pick(t))
	if back := slices.IndexFunc(succs, func(s *ir.Block) bool { return s.ID <= g.Block.ID }); back >= 0 {
		at := g.Offset(g.row, fuelAt)
		fuel := g.Op(ir.Sub, g.Emit(ir.Load, ir.I64, at), g.Long(1))
		g.Emit(ir.Store, ir.Void, at, fuel)
		if cond = g.Op(ir.And, cond, g.Op(ir.LtS, g.Long(0), fuel)); back == 1 {
			cond = g.Op(ir.Not, cond)
		}
	}
	g.Emit(ir.Branch, ir.Void, cond)
}
