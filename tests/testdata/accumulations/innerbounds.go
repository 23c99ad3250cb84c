// Marked inner loops that move their own bounds, and so keep their order.
package innerbounds

import (
	"testing"

	"programs/same"
)

func shrink(n *int) { *n-- }

type queue struct{ head, tail int }

func (q *queue) end() int { return q.tail }
func (q *queue) drop()    { q.tail-- }

const width = 400

//gokernel:parallel
func Moving(cells []int, queues []queue, out [][9]int) {
	//gokernel:parallel
	for i := range out {
		var sums [9]int

		a := 300
		//gokernel:reduce
		for j := 0; j < a; j++ {
			sums[0] += j
			if j == 100 {
				shrink(&a)
			}
		}

		b := 300
		aimed := &b
		//gokernel:reduce
		for j := 0; j < b; j++ {
			sums[1] += j
			if j == 100 {
				shrink(aimed)
			}
		}

		row := cells[i*width : (i+1)*width]
		row[0] = 300
		//gokernel:reduce
		for j := 0; j < cells[i*width]; j++ {
			sums[2] += j
			row[(j+200)%width] = 7
		}

		set := map[int]bool{}
		for j := range 100 {
			set[j] = true
		}
		//gokernel:reduce
		for j := 0; j < len(set); j++ {
			sums[3] += j
			if j == 50 {
				delete(set, 3)
			}
		}

		q := &queues[i]
		//gokernel:reduce
		for j := q.head; j < q.end(); j++ {
			sums[4] += j
			if j == 100 {
				q.drop()
			}
		}

		spent := 0
		left := func() int { return 300 - spent }
		//gokernel:reduce
		for j := 0; j < left(); j++ {
			spent++
		}
		sums[5] = spent

		step := 1
		hurry := func() { step = 2 }
		//gokernel:reduce
		for j := 0; j < 300; j += step {
			sums[6] += j
			if j == 100 {
				hurry()
			}
		}

		row[0] = 300
		//gokernel:reduce
		for j := 0; j < row[0]; j++ {
			sums[8] += j
			if j == 100 {
				shrink(&row[0])
			}
		}

		ends := [width]int{0: 300}
		//gokernel:reduce
		for j := 0; j < ends[0]; j++ {
			sums[7] += j
			ends[(j+200)%width] = 7
		}
		out[i] = sums
	}
}

func Check(t *testing.T) {
	type state struct {
		Cells  []int
		Queues []queue
		Out    [][9]int
	}
	fresh := func() state {
		return state{make([]int, 3*width), []queue{{0, 300}, {5, 200}, {0, 20}}, make([][9]int, 3)}
	}
	got, want := fresh(), fresh()
	same.Parallel(t, func() error { return MovingKernel(t.Context(), got.Cells, got.Queues, got.Out) })
	Moving(want.Cells, want.Queues, want.Out)
	same.Bits(t, got, want)
}
