// Updates at a place that a counter selects, where only the call shows whether iterations meet. The memory is
// behind a pointer, is chosen by the iteration, or is handed to a function that is not inlined; or two updates move differently.
// in order
package overlapadd

import (
	"context"
	"testing"

	"programs/same"
)

func add(p *int, v int) { *p += v }

func last(x []int, depth int) int {
	if depth == 0 {
		return x[len(x)-1]
	}
	return last(x, depth-1) + last(x, depth-1)
}

//gokernel:reduce
func Lent(out [][]int, frames, hop, width int) (sum int) {
	x := out[0]
	for f := range frames {
		for j := range width {
			x[f*hop+j] += f ^ j
		}
		sum += last(x, f%3)
	}
	return sum
}

//gokernel:reduce
func Beside(out [][]int, frames, hop, width int) (sum int) {
	x, gap := out[0], frames*hop/width
	for f := range frames {
		add(&x[f], f)
		add(&x[f+gap], 1)
		sum += last(x, f%3)
	}
	return sum
}

//gokernel:reduce
func Channels(out [][]int, frames, hop, width int) int {
	for f := range frames {
		for c := range 2 {
			for j := range width {
				out[c][f*hop+j] += f ^ j ^ c
			}
		}
	}
	return 0
}

//gokernel:reduce
func Interleaved(out [][]int, frames, hop, width int) int {
	for f := range frames {
		for j := range width {
			out[f*hop+j][1] += f ^ j
		}
	}
	return 0
}

//gokernel:reduce dims=2
func Rows(out [][]int, frames, hop, width int) int {
	for c := range 2 {
		for f := range frames {
			for j := range width {
				add(&out[c][f*hop+j], f^j^c)
			}
		}
	}
	return 0
}

// Columns meets along its second axis unless that has one iteration.
//
//gokernel:reduce dims=2
func Columns(out [][]int, frames, hop, width int) int {
	for f := range frames {
		for j := range width / hop {
			add(&out[f][j*j%2], j+1)
		}
	}
	return 0
}

// addDeep and pick are recursive, and so stay functions.
func addDeep(p *int, v, depth int) {
	if *p += v; depth > 0 {
		addDeep(p, v, depth-1)
		addDeep(p, 1, depth-1)
	}
}

func pick(p *int, depth int) *int {
	if depth == 0 {
		return p
	}
	return pick(pick(p, depth-1), depth-1)
}

func addToRow(row *[]int, depth int) {
	if (*row)[1]++; depth > 0 {
		addToRow(row, depth-1)
		addToRow(row, depth-1)
	}
}

//gokernel:reduce
func Handed(out [][]int, frames, hop, width int) int {
	x := out[0]
	for f := range frames {
		for j := range width {
			addDeep(&x[f*hop+j], f, j%2)
		}
	}
	return 0
}

//gokernel:reduce
func Returned(out [][]int, frames, hop, width int) int {
	for f := range frames {
		for j := range width {
			add(pick(&out[0][f*hop+j], j%2), f)
		}
	}
	return 0
}

//gokernel:reduce
func HandedRows(out [][]int, frames, hop, width int) int {
	for f := range frames {
		for j := range width {
			addToRow(&out[f*hop+j], j%2)
		}
	}
	return 0
}

//gokernel:reduce dims=2
func HandedTwice(out [][]int, frames, hop, width int) int {
	for f := range frames {
		for j := range width / hop {
			addToRow(&out[f], j%2)
		}
	}
	return 0
}

//gokernel:reduce
func Chosen(out [][]int, frames, hop, width int) int {
	left, right := out[0], out[1]
	for f := range frames {
		channel := left
		if f%7 == 0 {
			channel = right
		}
		for j := range width {
			addDeep(&channel[f*hop+j], f, j%2)
		}
	}
	return 0
}

//gokernel:reduce
func Mirrored(out [][]int, frames, hop, width int) int {
	x, end := out[0], frames+frames*hop/width
	for f := range frames {
		add(&x[f], f)
		add(&x[end-1-f], 1)
	}
	return 0
}

//gokernel:reduce
func TwoPasses(out [][]int, frames, hop, width int) int {
	gap := frames * hop / width
	for f := range frames {
		for c := range out {
			add(&out[c][f], f)
		}
		for c := range out {
			add(&out[c][f+gap], 1)
		}
	}
	return 0
}

//gokernel:reduce
func Symmetric(out [][]int) {
	for i := range out {
		for j := range out {
			add(&out[i][j], i)
			add(&out[j][i], 1)
		}
	}
}

// Inner leaves each row to one thread, whatever the hop.
//
//gokernel:parallel
func Inner(out [][]int, frames, hop, width int) {
	//gokernel:parallel
	for _, row := range out {
		//gokernel:reduce
		for f := range frames {
			for j := range width {
				row[f*hop+j] += f ^ j
			}
		}
	}
}

func table(rows, columns int) [][]int {
	t := make([][]int, rows)
	for i := range t {
		t[i] = make([]int, columns)
	}
	return t
}

func Check(t *testing.T) {
	const width = 24
	frames := same.Sized(2000, 40)
	long := frames*width + 1
	for name, c := range map[string]struct {
		rows, columns int
		plain         func([][]int, int, int, int) int
		stub          func(context.Context, [][]int, int, int, int) (int, error)
	}{
		"Lent":        {1, long, Lent, LentKernel},
		"Beside":      {1, long, Beside, BesideKernel},
		"Channels":    {2, long, Channels, ChannelsKernel},
		"Interleaved": {long, 2, Interleaved, InterleavedKernel},
		"Handed":      {1, long, Handed, HandedKernel},
		"Returned":    {1, long, Returned, ReturnedKernel},
		"HandedRows":  {long, 2, HandedRows, HandedRowsKernel},
		"HandedTwice": {frames, 2, HandedTwice, HandedTwiceKernel},
		"Chosen":      {2, long, Chosen, ChosenKernel},
		"Mirrored":    {1, long, Mirrored, MirroredKernel},
		"TwoPasses":   {2, long, TwoPasses, TwoPassesKernel},
		"Rows":        {2, long, Rows, RowsKernel},
		"Columns":     {frames, 2, Columns, ColumnsKernel},
	} {
		t.Run(name, func(t *testing.T) {
			for hop, runs := range map[int]func(*testing.T, func() error){width: same.Parallel, width / 2: same.InOrder, 1: same.InOrder} {
				got, want := table(c.rows, c.columns), table(c.rows, c.columns)
				var sum int
				runs(t, func() (err error) {
					sum, err = c.stub(t.Context(), got, frames, hop, width)
					return err
				})
				wantSum := c.plain(want, frames, hop, width)
				same.Bits(t, []any{sum, got}, []any{wantSum, want})
			}
		})
	}

	got, want := table(2, long), table(2, long)
	same.Parallel(t, func() error { return InnerKernel(t.Context(), got, frames, 1, width) })
	Inner(want, frames, 1, width)
	same.Bits(t, got, want)

	got, want = table(width, width), table(width, width)
	same.InOrder(t, func() error { return SymmetricKernel(t.Context(), got) })
	Symmetric(want)
	same.Bits(t, got, want)
}
