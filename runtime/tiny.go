package runtime

import (
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file spares the shortest loops on the CPU their description, whose func literals would take longer to make than they do to run.

// maxTree is the most terms that Tree joins sooner than a Reduction is made.
const maxTree = 256

// Tiny reports whether the stub should run a loop of so many iterations as it is written, instead of calling Loop.
func (c *Call) Tiny(index, iterations int) bool {
	if c.unfit != "" || iterations < 0 || !c.isShort(&c.plan.Loops[index], iterations) && !c.isPlainByHabit(index, iterations) {
		return false
	}
	c.enterLoop()
	c.refuseBatch()
	c.claimForPlainLoop()
	return true
}

// TinyTree is Tiny for a loop whose grouping matters, which the stub then runs by Tree. Only a loop that
// writes nothing qualifies, since one whose arguments overlap must keep the plain loop's grouping.
func (c *Call) TinyTree(index, iterations int) bool {
	if iterations > maxTree || c.unfit != "" || c.choice.Kind == choice.Seq {
		return false
	}
	loop := &c.plan.Loops[index]
	return loop.InOrder == "" && !loop.General.Speculates && !mayWrite(loop) && c.Tiny(index, iterations)
}

func mayWrite(loop *plan.Loop) bool {
	for r := range loop.Regions {
		if loop.Regions[r].Target.Use&marshal.Write != 0 {
			return true
		}
	}
	return false
}

// Tree joins start with the balanced tree of as many terms as TinyTree allows.
func Tree[P any](start P, terms int, term func(k int) P, join func(p, q P) P) P {
	if terms == 0 {
		return start
	}
	return join(start, subtree(0, terms, term, join))
}

func subtree[P any](first, terms int, term func(k int) P, join func(p, q P) P) P {
	switch terms {
	case 1:
		return term(first)
	case 2:
		return join(term(first), term(first+1))
	case 4:
		return join(join(term(first), term(first+1)), join(term(first+2), term(first+3)))
	}
	left := floorPowerOfTwo(terms - 1)
	return join(subtree(first, left, term, join), subtree(first+left, terms-left, term, join))
}
