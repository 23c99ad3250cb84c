// Bounds that change without an assignment in the loop's text.
package movingbounds

import "sync/atomic"

type queue struct{ n int }

func (q *queue) size() int { return q.n }
func (q *queue) cut()      { q.n = 3 }

var limit int

func stop() { limit = 0 }

//gokernel:parallel
func Fill(x []int, q *queue, shared *atomic.Int64) {
	for i := 0; i < q.size(); i++ {
		if x[i] = 1; i == 2 {
			q.cut() // refuse: cannot be counted
		}
	}
	for i := 0; i < limit; i++ {
		if x[i] = 1; i == 2 {
			stop() // refuse: cannot be counted
		}
	}
	n := len(x)
	halve := func() { n /= 2 }
	for i := 0; i < n; i++ {
		if x[i] = 1; i == 2 {
			halve() // refuse: cannot be counted
		}
	}
	for i := 0; i < int(shared.Load()); i++ {
		if x[i] == 0 {
			shared.Store(int64(i)) // refuse: cannot be counted
		}
	}
}
