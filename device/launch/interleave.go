package launch

// A run is consecutive iterations, so what neighbouring threads load at once lies far apart. Where no vectors
// make up for that, the group first runs a tile's iterations side by side, and its runs only add up their terms.

// interleave is Interleave in a kernel that works that way. Its runs then take Interleaved.
func interleave(start int)

// The terms of a tile are in group memory. Each is given by a sum of two numbers, which keeps its address cheap.

func putTerm(lane, row int, p *partial)
func getTerm(run, at int, p *partial)

// Interleave runs the iterations of the tile from start, which cannot fail.
func Interleave(start int) {
	n := start + lane(0)
	i, j, k := onAxes(n)
	di, dj, dk := onAxes(tileLanes())
	for row := 0; row < runLength()*tileLanes() && (wholeRuns() || n+row < rangeHi()); row += tileLanes() {
		p := newPartial()
		seed(p)
		step(n+row, i, j, k, p, nil, 0)
		putTerm(lane(0), row, p)

		i, j, k = i+di, j+dj, k+dk
		if axes() == 3 && k >= axisCount(2) {
			j, k = j+1, k-axisCount(2)
		}
		if axes() >= 2 && j >= axisCount(1) {
			i, j = i+1, j-axisCount(1)
		}
	}
	barrier()
}

// Interleaved takes the term that Interleave has left for an iteration.
func Interleaved(r run, at int, p *partial) outcome {
	getTerm(lane(0)*runLength(), at, p)
	return outcome{}
}
