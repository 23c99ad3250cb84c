package runtime

// A ladder gives the running values of an inexact scan their fixed grouping. After n terms, the value
// is ((start ⊕ T1) ⊕ T2) ⊕ …, where the Ts are balanced trees, one for each bit that is set in n.
// So a ladder over the totals of aligned blocks agrees with one over single terms.
type ladder[R any] struct {
	combine  func(r, q *R)
	count    int
	subtrees []R // largest first
	rungs    []R // rungs[j] is the start combined with subtrees[:j]
}

func (l *ladder[R]) reset(start *R) {
	l.count, l.subtrees, l.rungs = 0, l.subtrees[:0], append(l.rungs[:0], *start)
}

// push adds a term to the subtrees.
func (l *ladder[R]) push(term *R) {
	subtrees := append(l.subtrees, *term) //nolint:gocritic // it is stored below
	last := len(subtrees) - 1
	for carry := l.count; carry&1 == 1; carry >>= 1 {
		l.combine(&subtrees[last-1], &subtrees[last])
		last--
	}
	l.subtrees = subtrees[:last+1]
	l.count++
}

// climb pushes a term and returns the value after it. All earlier terms must have been climbed too.
func (l *ladder[R]) climb(term *R) *R {
	l.push(term)
	n := len(l.subtrees)
	l.rungs = append(l.rungs[:n], l.rungs[n-1])
	l.combine(&l.rungs[n], &l.subtrees[n-1])
	return &l.rungs[n]
}
