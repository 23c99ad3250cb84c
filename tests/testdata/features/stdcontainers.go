// Packages container/heap and container/list.
package stdcontainers

import (
	"container/heap"
	"container/list"
	"testing"

	"programs/same"
)

type queue []int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(int)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

type Row []int

func row(i int) (r Row) {
	q, l := &queue{5, i, 2}, list.New()
	heap.Init(q)
	for k := range i {
		heap.Push(q, k*7%11)
	}
	for q.Len() > 0 {
		if e := l.PushBack(heap.Pop(q)); l.Len()%3 == 0 {
			l.MoveToFront(e)
		}
	}
	l.Remove(l.Back())
	for e := l.Front(); e != nil; e = e.Next() {
		r = append(r, e.Value.(int))
	}
	return r
}

//gokernel:parallel
func Rows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = row(i)
	}
	return rows
}

func Check(t *testing.T) {
	got, err := RowsKernel(t.Context(), 12)
	same.OK(t, err)
	same.Bits(t, got, Rows(12))
}
