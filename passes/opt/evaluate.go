package opt

import "github.com/gokernel/gokernel/ir"

// An evaluator works out what the values in a region would be if the phis at
// its head had certain constant operands.
type evaluator struct {
	inside func(*ir.Block) bool
	known  map[*ir.Value]*ir.Value // a constant, or nil for a value that is none
}

func newEvaluator(inside func(*ir.Block) bool) *evaluator {
	return &evaluator{inside, map[*ir.Value]*ir.Value{}}
}

// enter gives the evaluator for the next time that control reaches head, from any of preds.
func (e *evaluator) enter(head *ir.Block, preds []*ir.Block) *evaluator {
	next := newEvaluator(e.inside)
	for _, phi := range head.Phis() {
		for i, p := range preds {
			c := e.constant(phi.Args[head.PredIndex(p)])
			if i > 0 && c != next.known[phi] {
				c = nil
			}
			next.known[phi] = c
		}
	}
	return next
}

// constant is the constant that v would be, or nil.
func (e *evaluator) constant(v *ir.Value) *ir.Value {
	if v.Op == ir.Const {
		return v
	}
	c, seen := e.known[v]
	if !seen && v.Op.Is(ir.Pure) && e.inside(v.Block) {
		args := make([]*ir.Value, len(v.Args))
		for i, a := range v.Args {
			args[i] = e.constant(a)
		}
		c = evaluate(v.Block.Func, v, args)
		e.known[v] = c
	}
	return c
}

// successor is where b would branch to, or nil if that is unknown.
func (e *evaluator) successor(b *ir.Block) *ir.Block {
	if b.End().Op == ir.Branch {
		if cond := e.constant(b.End().Args[0]); cond != nil {
			return b.Succs[taken(cond.Int)]
		}
	}
	return nil
}

// evaluate is the constant that the operation of v gives for args, or nil.
func evaluate(f *ir.Func, v *ir.Value, args []*ir.Value) *ir.Value {
	if len(args) == 0 || !v.Op.Is(ir.Pure) {
		return nil
	}
	var bits [3]int64
	for i, a := range args {
		if a == nil || a.Op != ir.Const {
			return nil
		}
		bits[i] = a.Int
	}
	result, ok := ir.Eval(v.Op, v.Type, args[0].Type, bits[:len(args)]...)
	if !ok {
		return nil
	}
	return f.Const(v.Type, result)
}
