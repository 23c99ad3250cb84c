package launch

// A whole tile of 256 light runs is joined as a square: 16 threads each join a row, and then one joins those.
// The tree is that of joinTile, but takes two steps instead of eight, in most of which most threads idle.

func joinsSquare() bool

// joinSquare is Square in a kernel that works that way.
func joinSquare(tile int)

// cellOf is where a run's result waits. The cells that neighbouring threads write, or read, are in different banks.
func cellOf(row, pitch, at uint32) int { return int(at*pitch + (row ^ at)) }

func ownCell() int {
	if joinsSquare() {
		return cellOf(ownLane()/rowLength, rowLength, ownLane()%rowLength)
	}
	return lane(0)
}

// Square combines the results of the runs, which are in group memory.
func Square(tile int) {
	p := newPartial()
	if ownLane() < rowLength {
		joinRow(ownLane(), rowLength, p)
		toGroup(lane(0), p) // the first cell of its row
	}
	barrier()
	if lane(0) == 0 {
		joinRow(0, 0, p)
		writePartial(tile, p)
	}
	barrier()
}

// joinRow joins the cells of a row or, with no pitch, the first cells of all rows.
func joinRow(row, pitch uint32, p *partial) {
	q := newPartial()
	joinEight(row, pitch, 0, p)
	joinEight(row, pitch, 8, q)
	join(p, q)
}

func joinEight(row, pitch, at uint32, p *partial) {
	q, r := newPartial(), newPartial()
	joinTwo(row, pitch, at, p)
	joinTwo(row, pitch, at+2, q)
	join(p, q)
	joinTwo(row, pitch, at+4, q)
	joinTwo(row, pitch, at+6, r)
	join(q, r)
	join(p, q)
}

func joinTwo(row, pitch, at uint32, p *partial) {
	q := newPartial()
	fromGroup(cellOf(row, pitch, at), p)
	fromGroup(cellOf(row, pitch, at+1), q)
	join(p, q)
}
