package launch

// A group of 256 lanes adds up exact sums as a square, in which 16 threads each take a row. Group memory has a cell for
// each lane, and a further row for the rows' totals. These functions may follow each other at once: until
// the first barrier a thread writes only its own cell, which no other still reads.
const (
	rowLength = 16
	rowPitch  = rowLength + 1 // so that rows start in different banks
	rowTotals = rowLength * rowPitch
)

// A cell is given by a sum of two numbers, which keeps its address cheap.

func readRaked(first, more uint32, s *sum)
func writeRaked(first, more uint32, s *sum)

func ownRow() uint32 { return ownLane() / rowLength }

// enterTile takes a sum from each thread, gives it those of the earlier lanes and of all, and posts the latter.
func enterTile(tile int, own, earlier, total *sum) {
	writeRaked(ownLane()+ownRow(), 0, own)
	barrier()
	if ownLane() < rowLength {
		rakeRow(ownLane(), newSum())
	}
	barrier()
	if lane(0) == 0 {
		all := newSum()
		rakeRow(rowLength, all)
		postEntry(tile, all)
	}
	barrier()
	readRaked(rowLength, rowTotals, total)
	readRaked(ownRow(), rowTotals, earlier)
	extendByCell(earlier, ownLane()+ownRow(), 0)
}

// rakeRow replaces each cell of a row by the sum of those before it. It leaves their total in s, and among the rows' totals.
func rakeRow(row uint32, s *sum) {
	for at := range uint32(rowLength) {
		cell := newSum()
		readRaked(row*rowPitch, at, cell)
		writeRaked(row*rowPitch, at, s)
		extend(s, cell)
	}
	writeRaked(row, rowTotals, s)
}

// addAll takes a sum from each thread, and replaces it by their total.
func addAll(s *sum) {
	writeRaked(ownLane()+ownRow(), 0, s)
	barrier()
	if ownLane() < rowLength {
		addRow(ownLane(), s)
		writeRaked(ownLane(), rowTotals, s)
	}
	barrier()
	addRow(rowLength, s)
}

func addRow(row uint32, total *sum) {
	readRaked(row*rowPitch, 0, total)
	for at := uint32(1); at < rowLength; at++ {
		extendByCell(total, row*rowPitch, at)
	}
}

func extendByCell(s *sum, first, more uint32) {
	cell := newSum()
	readRaked(first, more, cell)
	extend(s, cell)
}
