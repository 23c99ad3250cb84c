package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// go/ssa makes the body of a range over a func into a literal, and keeps the
// loop's state in a variable. It panics with strings of its own at an
// iterator that misbehaves, and this file puts Go's run-time errors in their place.

// The states that are no exit from the body, and the blocks in which go/ssa panics.
const (
	bodyRunning, loopOver = -1, -2

	lateYieldBlock = "yield-invalid"
	lostPanicBlock = "rangefunc.resume.busy"
)

// blameIterator translates a panic of go/ssa's own, and reports whether v is one.
func (f *function) blameIterator(v *ssa.Panic) bool {
	switch b := v.Block(); b.Comment {
	case lostPanicBlock:
		f.runtimePanic("runtime error: range function recovered a loop body panic and did not resume panicking")
	case lateYieldBlock:
		const late = "runtime error: range function continued iteration after "
		state := f.scalar(testedState(b))
		f.failUnless(f.with(ir.Ne, state, bodyRunning), func() { f.runtimePanic(late + "loop body panic") })
		f.failUnless(f.with(ir.Ne, state, loopOver), func() { f.runtimePanic(late + "whole loop exit") })
		f.runtimePanic(late + "function for loop body returned false")
	default:
		return false
	}
	return true
}

// endRange notes that a loop is over, if b is where its iterator returns. go/ssa does so only if the body never left.
func (f *function) endRange(b *ssa.BasicBlock) {
	if next := b.Succs[0]; next.Comment == lostPanicBlock {
		f.store(f.dereference(loadOf(testedState(next))), intType, value{f.Long(loopOver)})
	}
}

// testedState is the state whose test leads to b.
func testedState(b *ssa.BasicBlock) ssa.Value {
	test := b.Preds[0].Instrs[len(b.Preds[0].Instrs)-1].(*ssa.If)
	return test.Cond.(*ssa.BinOp).X
}
