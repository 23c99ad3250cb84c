package ir

import "slices"

// ReversePostorder lists the blocks that control can reach, each after its
// dominators, and the first successor of a branch before the second where it can.
func (f *Func) ReversePostorder() []*Block {
	seen := make([]bool, f.NumBlocks)
	var order []*Block
	var visit func(*Block)
	visit = func(b *Block) {
		seen[b.ID] = true
		for _, s := range slices.Backward(b.Succs) {
			if !seen[s.ID] {
				visit(s)
			}
		}
		order = append(order, b)
	}
	visit(f.Entry())
	slices.Reverse(order)
	return order
}

// A DomTree is the dominator tree of the blocks that control can reach.
type DomTree struct {
	Order []*Block // reverse postorder
	nodes []domNode
}

type domNode struct {
	parent       *Block
	children     []*Block
	rank         int
	enter, leave int
}

// Dominators computes the tree by the iteration of Cooper, Harvey and Kennedy.
func (f *Func) Dominators() *DomTree {
	t := &DomTree{Order: f.ReversePostorder(), nodes: make([]domNode, f.NumBlocks)}
	for rank, b := range t.Order {
		t.nodes[b.ID].rank = rank
	}
	for changed := true; changed; {
		changed = false
		for _, b := range t.Order[1:] {
			var parent *Block
			for _, p := range b.Preds {
				if p == f.Entry() || t.Parent(p) != nil {
					parent = t.commonAncestor(parent, p)
				}
			}
			changed = changed || parent != t.Parent(b)
			t.nodes[b.ID].parent = parent
		}
	}
	for _, b := range t.Order[1:] {
		parent := &t.nodes[t.Parent(b).ID]
		parent.children = append(parent.children, b)
	}
	t.number(f.Entry(), 1)
	return t
}

func (t *DomTree) commonAncestor(a, b *Block) *Block {
	for a != nil && a != b {
		if t.Rank(a) > t.Rank(b) {
			a = t.Parent(a)
		} else {
			b = t.Parent(b)
		}
	}
	return b
}

func (t *DomTree) number(b *Block, next int) int {
	t.nodes[b.ID].enter = next
	next++
	for _, c := range t.Children(b) {
		next = t.number(c, next)
	}
	t.nodes[b.ID].leave = next
	return next
}

// Rank is the position of b in Order.
func (t *DomTree) Rank(b *Block) int { return t.nodes[b.ID].rank }

// Parent is the immediate dominator of b, and nil for the entry.
func (t *DomTree) Parent(b *Block) *Block { return t.nodes[b.ID].parent }

// Children are the blocks that b immediately dominates, in Order.
func (t *DomTree) Children(b *Block) []*Block { return t.nodes[b.ID].children }

// Dominates reports whether every path to b passes through a. A block dominates itself.
func (t *DomTree) Dominates(a, b *Block) bool {
	return t.nodes[a.ID].enter <= t.nodes[b.ID].enter && t.nodes[b.ID].enter < t.nodes[a.ID].leave
}
