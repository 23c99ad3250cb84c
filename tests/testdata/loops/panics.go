// Thousands of iterations panic, in different ways and on different lines; the lowest is reported with
// Go's own words and numbers, the writes below it are visible, and the next call starts clean.
package panics // large

import (
	"math"
	"slices"
	"testing"

	"programs/same"
)

const (
	load = iota
	window
	divide
	remainder
	shift
)

type Op struct{ Kind, A, B int32 }

func total(table []int32, lo, hi int32) (sum int32) {
	for _, v := range table[lo:hi] {
		sum += v
	}
	return sum
}

//gokernel:parallel
func Eval(ops []Op, table, out []int32) {
	for i, op := range ops {
		switch op.Kind {
		case load:
			out[i] = table[op.A]
		case window:
			out[i] = total(table, op.A, op.B)
		case divide:
			out[i] = op.A / op.B
		case remainder:
			out[i] = op.A % op.B
		case shift:
			out[i] = op.A << op.B
		}
	}
}

// The good operations come close to failing: the table has length 100 and capacity 128.
var good = []Op{
	{load, 0, 0}, {load, 99, 0}, {window, 100, 100}, {window, 90, 128}, {divide, math.MinInt32, -1}, {divide, -7, 2},
	{remainder, math.MinInt32, -1}, {remainder, -7, 2}, {shift, 3, 31}, {shift, 3, 32}, {shift, -1, 1000},
}

var bad = []Op{
	{load, 100, 0}, {load, -5, 0}, {window, 3, 129}, {window, 9, 4}, {window, -2, 4},
	{divide, 1, 0}, {remainder, 0, 0}, {shift, 1, -1},
}

func Check(t *testing.T) {
	table := make([]int32, 128)
	for i := range table {
		table[i] = int32(i*i + 1)
	}
	table = table[:100]
	sound := slices.Repeat(good, 4001)
	for k, first := range []int{20_001, 0, 255, 256, 31_999, len(sound) - 1, 1023, 7} {
		ops := slices.Clone(sound)
		for i := first + 1; i < len(ops); i += 2 {
			ops[i] = bad[(k+1+i%7)%len(bad)]
		}
		ops[first] = bad[k]
		got, want := make([]int32, len(ops)), make([]int32, len(ops))
		err := EvalKernel(t.Context(), ops, table, got)
		same.Panic(t, err, func() { Eval(ops, table, want) })
		same.Bits(t, got[:first], want[:first])

		Eval(sound, table, want)
		same.OK(t, EvalKernel(t.Context(), sound, table, got))
		same.Bits(t, got, want)
	}
}
