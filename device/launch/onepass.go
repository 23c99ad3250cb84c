package launch

// These take the places of ScanRun and PackRun in a kernel that has a ledger.
// Its sums are exact, its tiles are whole, and its terms cannot fail.

// A group of 256 lanes is a square of rows. Group memory has a cell for each lane, and one more after each row.
const (
	rowLength = 16
	rowPitch  = rowLength + 1 // so that rows start in different banks
	rowTotals = rowLength * rowPitch
)

// A cell is given by a sum of two numbers, which keeps its address cheap.

func readRaked(first, more uint32, s *sum)
func writeRaked(first, more uint32, s *sum)

func packedByte(offset int) uint8

// ScanOnce gives each iteration of a run its running state, for one level and those below it.
func ScanOnce(tile int, r run) {
	scanLower(tile, r)
	terms, own := newSums(), newSum()
	for at := 0; at < runLength(); at++ {
		takeTerms(r.first+at, sumAt(terms, at), r.stage, at)
		extend(own, sumAt(terms, at))
	}
	within, total, running := newSum(), newSum(), newSum()
	enterTile(tile, own, within, total)
	lookBack(tile, total, running)
	extend(running, within)
	for at := 0; at < runLength(); at++ {
		copySum(runningAt(r.stage, at), running)
		extend(running, sumAt(terms, at))
	}
}

// PackOnce puts the elements of a run in their places in the slice, for one filter and those before it.
func PackOnce(tile int, r run, stopped bool) {
	packLower(tile, r, stopped)
	own, within, total, before := newSum(), newSum(), newSum(), newSum()
	setCount(own, countFilled(r))
	enterTile(tile, own, within, total)
	putRun(tile, r, countOf(within))
	lookBack(tile, total, before) // which has a barrier

	to, bytes := outputAddress()+int(countOf(before))*slotBytes(), countOf(total)*uint32(slotBytes())
	if (uint32(to)|bytes)%4 == 0 {
		for at := 4 * ownLane(); at < bytes; at += 4 * uint32(tileLanes()) {
			store32(to+int(at), packedWord(int(at)))
		}
		return
	}
	for at := ownLane(); at < bytes; at += uint32(tileLanes()) {
		store8(to+int(at), packedByte(int(at)))
	}
}

// rake takes a sum from each thread, and gives it those of the earlier lanes and of all. It can be called
// again at once: until the first barrier a thread writes only its own cell, which no other still reads.
func rake(own, earlier, total *sum) {
	row := ownLane() / rowLength
	writeRaked(ownLane()+row, 0, own)
	barrier()
	if ownLane() < rowLength {
		rakeRow(ownLane())
	}
	barrier()
	s := newSum()
	for other := range uint32(rowLength) {
		if other == row {
			copySum(earlier, s)
		}
		extendByCell(s, rowTotals+other)
	}
	copySum(total, s)
	extendByCell(earlier, ownLane()+row)
}

// rakeRow replaces each cell of a row by the sum of those before it, and leaves the row's total.
func rakeRow(row uint32) {
	s := newSum()
	for at := range uint32(rowLength) {
		cell := newSum()
		readRaked(row*rowPitch, at, cell)
		writeRaked(row*rowPitch, at, s)
		extend(s, cell)
	}
	writeRaked(row, rowTotals, s)
}

func extendByCell(s *sum, at uint32) {
	cell := newSum()
	readRaked(at, 0, cell)
	extend(s, cell)
}
