// Package version4 has generated files in the format plan.Version4. They are never regenerated.
package version4

import "unsafe"

// Overlay has a selection.
//
//gokernel:reduce
func Overlay(channels [][]int, frames []int, hop, width int) {
	for i, v := range frames {
		for c := range channels {
			for j := range width {
				channels[c][i*hop+j] += v
			}
		}
	}
}

// Increment has rivals.
//
//gokernel:parallel
func Increment(out, in []int32, rows, width, pitch int) {
	//gokernel:parallel
	for r := range rows {
		//gokernel:parallel
		for j := range width {
			out[r*pitch+j] = in[r*pitch+j] + 1
		}
	}
}

// Addresses keeps its order.
//
//gokernel:parallel
func Addresses(out []uintptr) {
	for i := range out {
		out[i] = uintptr(unsafe.Pointer(&out[i]))
	}
}

// A Runner has a pace.
type Runner struct{ Pace int }

func faster(a, b *Runner) *Runner {
	if b.Pace > a.Pace {
		return b
	}
	return a
}

// Fastest has a combiner that reads memory.
//
//gokernel:reduce
func Fastest(runners []Runner) *Runner {
	best := &runners[0]
	for i := range runners {
		best = faster(best, &runners[i])
	}
	return best
}

// Brighten tests the alignment of its runs itself.
//
//gokernel:parallel
func Brighten(pixels []byte, from int) {
	for i := from; i < len(pixels); i++ {
		pixels[i] += byte(i)
	}
}
