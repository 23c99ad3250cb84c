// A function that may use its histogram after leaving the loop sees no terms of later iterations.
package binsafterexit // in order

import (
	"errors"
	"io"
	"sync"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Mode(x []int) (best int) {
	var bins [4]int
	for _, v := range x {
		if v < 0 {
			break
		}
		bins[v]++
	}
	for _, c := range bins {
		best = max(best, c)
	}
	return best
}

//gokernel:reduce
func Goto(x []int) map[int]int {
	counts := map[int]int{}
	for _, v := range x {
		if v < 0 {
			goto done
		}
		counts[v]++
	}
done:
	return counts
}

//gokernel:reduce
func Rounds(x []int) (total int) {
	var bins [4]int
	first := func() int { return bins[0] }
rounds:
	for range 2 {
		total += first()
		//gokernel:reduce
		for _, v := range x {
			if v < 0 {
				continue rounds
			}
			bins[v]++
		}
	}
	return total
}

//gokernel:reduce
func Deferred(x []int) (first int) {
	var bins [4]int
	defer func() { first = bins[0] }()
	for _, v := range x {
		if v < 0 {
			return 0
		}
		bins[v]++
	}
	return 0
}

var errRange = errors.New("out of range")

// Discard leaves in three ways, none of which leads to the terms so far.
//
//gokernel:reduce
func Discard(rows [][]int) (total int, err error) {
	bins := make([]int, 4)
rows:
	for _, row := range rows {
		clear(bins)
		//gokernel:reduce
		for _, v := range row {
			switch {
			case v == -1:
				continue rows
			case v < 0:
				return 0, errRange
			}
			if v > 3 {
				err = errRange
				break
			}
			bins[v]++
		}
		if err != nil {
			return 0, err
		}
		total += bins[0]
	}
	return total, nil
}

//gokernel:reduce
func Part(x []int) (first int) {
	var all [8]int
	bins := all[4:]
	for _, v := range x {
		if v < 0 {
			break
		}
		bins[v]++
	}
	return all[4]
}

type table struct{ rows [][]int }

func (t *table) file(row []int) { t.rows = append(t.rows, row) }

//gokernel:reduce
func Unlisted(x []int) int {
	row := make([]int, 4)
	rows := [][]int{row}
	for _, v := range x {
		if v < 0 {
			break
		}
		rows[0][v]++
	}
	clear(rows)
	return row[0]
}

//gokernel:reduce
func Filed(x []int) (t table) {
	bins := make([]int, 4)
	t.file(bins)
	for _, v := range x {
		if v < 0 {
			break
		}
		bins[v]++
	}
	bins = nil
	return
}

var errNone error

func parse(v int) error {
	if v < 0 {
		return io.EOF
	}
	return nil
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Forgiven leaves its loops with errors that turn out to be nil.
//
//gokernel:reduce
func Forgiven(x []int) (firsts [3]int, err error) {
	var reset, filtered, unset [4]int
	for _, v := range x {
		if e := parse(v); e != nil {
			if err = e; e == io.EOF {
				err = nil
			}
			break
		}
		reset[v]++
	}
	if err != nil {
		return firsts, err
	}
	for _, v := range x {
		if e := parse(v); e != nil {
			err = unlessEOF(e)
			break
		}
		filtered[v]++
	}
	if err != nil {
		return firsts, err
	}
	for _, v := range x {
		if v < 0 {
			err = errNone
			break
		}
		unset[v]++
	}
	if err != nil {
		return firsts, err
	}
	return [...]int{reset[0], filtered[0], unset[0]}, nil
}

//gokernel:reduce
func Unflagged(x []int) int {
	var bins [4]int
	failed := false
	for _, v := range x {
		if v < 0 {
			failed = true
			if v == -1 {
				failed = false
			}
			break
		}
		bins[v]++
	}
	if failed {
		return -1
	}
	return bins[0]
}

// Failing has errors that cannot be nil.
//
//gokernel:reduce
func Failing(x []int) (first int, err error) {
	var bins [4]int
	for _, v := range x {
		if e := parse(v); e != nil {
			err = e
			break
		}
		if v > 3 {
			err = errors.New("too large")
			break
		}
		bins[v]++
	}
	if err != nil {
		return 0, err
	}
	return bins[0], nil
}

//gokernel:reduce
func InLiteral(x []int) int {
	bins := make([]int, 4)
	func() {
		//gokernel:reduce
		for _, v := range x {
			if v < 0 {
				return
			}
			bins[v]++
		}
	}()
	return bins[0]
}

func copyFirst(first *int, bins []int) { *first = bins[0] }

//gokernel:reduce
func DeferredCall(x []int) (first int) {
	bins := make([]int, 4)
	defer copyFirst(&first, bins)
	for _, v := range x {
		if v < 0 {
			return 0
		}
		bins[v]++
	}
	return 0
}

//gokernel:reduce
func Once(x []int) int {
	bins := make([]int, 4)
	first := sync.OnceValue(func() int { return bins[0] })
	for _, v := range x {
		if v < 0 {
			break
		}
		bins[v]++
	}
	return first()
}

func attach(t *table, row []int) { t.file(row) }

//gokernel:reduce
func Attached(x []int) int {
	var t table
	bins := make([]int, 4)
	attach(&t, bins)
	for _, v := range x {
		if v < 0 {
			break
		}
		bins[v]++
	}
	return t.rows[0][0]
}

//gokernel:reduce
func Sent(x []int) int {
	bins, c := make([]int, 4), make(chan []int, 1)
	c <- bins
	for _, v := range x {
		if v < 0 {
			break
		}
		bins[v]++
	}
	return (<-c)[0]
}

type state struct{ failed bool }

//gokernel:reduce
func Renewed(x []int) [2]int {
	var moved, reset [4]int
	var own state
	current, next, p := new(state), new(state), &own
	for _, v := range x {
		if v < 0 {
			current.failed, current = true, next
			break
		}
		moved[v]++
	}
	if current.failed {
		return [2]int{}
	}
	for _, v := range x {
		if v < 0 {
			p.failed = true
			own = state{}
			break
		}
		reset[v]++
	}
	if p.failed {
		return [2]int{}
	}
	return [...]int{moved[0], reset[0]}
}

//gokernel:reduce
func Again(x []int) int {
	var first func() int
	bins, part := make([]int, 4), x[:10]
again:
	for _, v := range part {
		if v < 0 {
			return first()
		}
		bins[v]++
	}
	first, part = sync.OnceValue(func() int { return bins[0] }), x
	goto again
}

// Sum needs no order, since an accumulator ends at the iteration that leaves.
//
//gokernel:reduce
func Sum(x []int) (sum int) {
	for _, v := range x {
		if v < 0 {
			break
		}
		sum += v + 1
	}
	if len(x) == 0 {
		return -1
	}
	return sum
}

func Check(t *testing.T) {
	x := make([]int, same.Sized(30000, 900))
	x[len(x)/3] = -1
	ok := func(result any, err error) any { same.OK(t, err); return result }
	same.Bits(t, ok(ModeKernel(t.Context(), x)), Mode(x))
	same.Bits(t, ok(GotoKernel(t.Context(), x)), Goto(x))
	same.Bits(t, ok(RoundsKernel(t.Context(), x)), Rounds(x))
	same.Bits(t, ok(DeferredKernel(t.Context(), x)), Deferred(x))
	same.Bits(t, ok(PartKernel(t.Context(), x)), Part(x))
	same.Bits(t, ok(FiledKernel(t.Context(), x)), Filed(x))
	same.Bits(t, ok(UnlistedKernel(t.Context(), x)), Unlisted(x))
	same.Bits(t, ok(ForgivenKernel(t.Context(), x)), ok(Forgiven(x)))
	same.Bits(t, ok(UnflaggedKernel(t.Context(), x)), Unflagged(x))
	same.Bits(t, ok(InLiteralKernel(t.Context(), x)), InLiteral(x))
	same.Bits(t, ok(DeferredCallKernel(t.Context(), x)), DeferredCall(x))
	same.Bits(t, ok(OnceKernel(t.Context(), x)), Once(x))
	same.Bits(t, ok(AttachedKernel(t.Context(), x)), Attached(x))
	same.Bits(t, ok(SentKernel(t.Context(), x)), Sent(x))
	same.Bits(t, ok(RenewedKernel(t.Context(), x)), Renewed(x))
	same.Bits(t, ok(AgainKernel(t.Context(), x)), Again(x))
	same.Bits(t, ok(SumKernel(t.Context(), x)), Sum(x))

	same.Parallel(t, func() error { _, err := FailingKernel(t.Context(), x[:len(x)/4]); return err })
	rows := [][]int{x, x[:len(x)/4]}
	same.Parallel(t, func() error {
		total, err := DiscardKernel(t.Context(), rows)
		same.Bits(t, total, ok(Discard(rows)))
		return err
	})
}
