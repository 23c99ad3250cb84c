package lower

import (
	"go/constant"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// A function is one translation in progress.
type function struct {
	*Lowerer
	ir.Builder
	source *ssa.Function // nil in a thunk
	out    *ir.Func
	name   string
	hidden bool

	values  map[ssa.Value]value
	tuples  map[ssa.Value][]value
	homes   map[ssa.Value]address // of small arrays that are indexed by a variable
	results []*ir.Value           // where the large results go
	blocks  map[*ssa.BasicBlock]*ir.Block

	mayRecover *ir.Value  // whether a panic has called the function
	defers     *deferring // set in the body of a function that defers
}

// declare gives the translation its name, parameters and results.
func (l *Lowerer) declare(src *ssa.Function) *function {
	out := &ir.Func{Name: src.RelString(packageOf(src)), Runtime: isRuntime(src)}
	f := &function{
		Lowerer: l,
		Builder: ir.Builder{Func: out},
		out:     out,
		source:  src,
		name:    l.displayName(src),
		hidden:  isHidden(src),
		values:  map[ssa.Value]value{},
		tuples:  map[ssa.Value][]value{},
		homes:   map[ssa.Value]address{},
		blocks:  map[*ssa.BasicBlock]*ir.Block{},
	}
	f.moveTo(src.Pos())
	for _, p := range src.Params {
		f.values[p] = f.parameter(p.Type(), p.Name())
	}
	for _, v := range l.boundVars(src) {
		f.values[v] = f.parameter(v.Type(), v.Name())
	}
	for r := range src.Signature.Results().Variables() {
		if f.isLarge(r.Type()) {
			f.results = append(f.results, f.parameter(r.Type(), r.Name())...)
			continue
		}
		for _, w := range f.leaves(r.Type()) {
			f.out.Results = append(f.out.Results, w.typ)
		}
	}
	return f
}

func (f *function) parameter(t types.Type, name string) (x value) {
	for _, w := range f.carriers(t) {
		p := f.out.NewParam(w.typ, name+w.suffix)
		p.Pos = f.Pos
		x = append(x, p)
	}
	return x
}

// body translates the function's blocks, the first of them into the current one.
func (f *function) body() {
	order, skipped := reachable(f.source), unevaluated(f.source)
	f.blocks[order[0]] = f.Block
	for _, b := range order[1:] {
		f.blocks[b] = f.out.NewBlock()
	}
	for _, b := range order {
		f.Block = f.blocks[b]
		for _, phi := range phisOf(b) {
			f.moveTo(phi.Pos())
			for _, w := range f.carriers(phi.Type()) {
				f.values[phi] = append(f.values[phi], f.Emit(ir.Phi, w.typ))
			}
		}
	}
	for _, b := range order {
		f.Block = f.blocks[b]
		f.moveTo(firstPos(b))
		for _, instr := range inOrder(b) {
			switch f.moveTo(posOf(instr)); {
			case skipped[instr]:
				f.pass(instr)
			case !f.isBorrowed(instr) && !f.hasEnded():
				f.instruction(instr)
			}
		}
	}
}

// hasEnded reports whether the current block has its terminator.
func (f *function) hasEnded() bool {
	return len(f.Block.Values) > 0 && f.Block.End().Op.Is(ir.Terminator)
}

// instructions yields those of fn that are a T.
func instructions[T any](fn *ssa.Function) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if t, ok := instr.(T); ok && !yield(t) {
					return
				}
			}
		}
	}
}

// reachable lists the blocks that control can reach, each after its dominators.
func reachable(fn *ssa.Function) []*ssa.BasicBlock {
	seen := make([]bool, len(fn.Blocks))
	var order []*ssa.BasicBlock
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b.Index] = true
		for _, next := range slices.Backward(successors(b)) {
			if !seen[next.Index] {
				visit(next)
			}
		}
		order = append(order, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(order)
	return order
}

// successors leaves out the side that a constant condition rules out. The
// standard library keeps other architectures' code behind such conditions.
func successors(b *ssa.BasicBlock) []*ssa.BasicBlock {
	branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
	if !ok {
		return b.Succs
	}
	switch c, known := branch.Cond.(*ssa.Const); {
	case b.Succs[0] == b.Succs[1], known && constant.BoolVal(c.Value):
		return b.Succs[:1]
	case known:
		return b.Succs[1:]
	}
	return b.Succs
}

func phisOf(b *ssa.BasicBlock) (phis []*ssa.Phi) {
	for _, instr := range b.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		phis = append(phis, phi)
	}
	return phis
}

// leave ends b, which goes on to other blocks, and hands their phis its operands.
func (f *function) leave(b *ssa.BasicBlock) {
	next := successors(b)
	for _, succ := range next {
		for _, phi := range phisOf(succ) {
			for i, operand := range f.value(phi.Edges[slices.Index(succ.Preds, b)]) {
				f.values[phi][i].Args = append(f.values[phi][i].Args, operand)
			}
		}
	}
	if len(next) == 1 {
		f.Jump(f.blocks[next[0]])
		return
	}
	f.Branch(f.scalar(b.Instrs[len(b.Instrs)-1].(*ssa.If).Cond), f.blocks[next[0]], f.blocks[next[1]])
}

func (f *function) ret(results []ssa.Value) {
	var leaves value
	places := f.results
	for _, r := range results {
		if f.isLarge(r.Type()) {
			f.assign(address{ptr: places[0]}, r)
			places = places[1:]
		} else {
			leaves = append(leaves, f.value(r)...)
		}
	}
	f.Return(leaves...)
}
