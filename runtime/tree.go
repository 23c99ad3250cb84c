package runtime

// A tree combines the partial results of consecutive runs of iterations as the
// balanced binary tree does. The runs must be of one length, a power of two,
// except that the last may be shorter.
type tree[P any] struct {
	code     *Reduction[P]
	subtrees []P // complete ones, largest first: one for each bit that is set in count
	count    int
}

// push adds one run, given by the results of its parts. It overwrites them.
func (t *tree[P]) push(parts []P) {
	for ; t.code.Eight != nil && len(parts)%8 == 0; parts = parts[:len(parts)/8] {
		t.code.Eight(parts)
	}
	for len(parts) > 1 {
		t.code.Pair(parts)
		half := len(parts) / 2
		if len(parts)%2 == 1 {
			parts[half] = parts[len(parts)-1]
			half++
		}
		parts = parts[:half]
	}
	t.subtrees = append(t.subtrees, parts[0])
	for carry := t.count; carry%2 == 1; carry /= 2 {
		t.mergeLast()
	}
	t.count++
}

// take returns the result of all runs, of which there must be one, and empties the tree.
func (t *tree[P]) take() P {
	for len(t.subtrees) > 1 {
		t.mergeLast()
	}
	root := t.subtrees[0]
	t.clear()
	return root
}

func (t *tree[P]) clear() { t.subtrees, t.count = t.subtrees[:0], 0 }

func (t *tree[P]) mergeLast() {
	last := len(t.subtrees) - 1
	t.code.Pair(t.subtrees[last-1:])
	t.subtrees = t.subtrees[:last]
}
