package launch

// An iteration leaves what it appends in slots of its stage. The group packs those of a tile into
// the filter's spool. Once the host knows how many there are in all, Place puts them side by side.

// packLower is PackRun for the filter before the one at work, if there is one. In Tiles, that is the last.
func packLower(tile int, r run, stopped bool)

func slotCount() int // of one iteration
func slotBytes() int
func isFilled(s *stage, at, slot int) bool
func countOf(s *sum) uint32
func setCount(s *sum, n uint32)

// The spool has each tile's own count besides its subtree.

func spooledCount(tile int) uint32
func setSpooledCount(tile int, n uint32)
func spoolAddress(tile int) int // of its elements
func outputAddress() int

// putSlot copies a slot to a place among the tile's elements: in the spool or, if
// a thread has so many that its stores would be far from its neighbours', in group memory.
func putSlot(tile, place int, s *stage, at, slot int)
func packsInGroup() bool
func packedWord(offset int) uint32

func load8(address int) uint8
func load32(address int) uint32
func store8(address int, bits uint8)
func store32(address int, bits uint32)

// stopMark is above any count in a tile, so one sum also counts the runs that have failed.
const stopMark = 1 << 16

// PackRun puts the elements of a run among those of its tile, for one filter and those before it.
func PackRun(tile int, r run, stopped bool) {
	packLower(tile, r, stopped)
	count := countFilled(r)
	own, before, total := newSum(), newSum(), newSum()
	if setCount(own, count); stopped {
		setCount(own, count+stopMark)
	}
	sumLanes(own)
	addLanes(before)
	readLane(tileLanes()-1, total)

	place := countOf(before) % stopMark
	if countOf(before) < stopMark && (stopped || isLastLane()) {
		setCount(own, place+count)
		writeTile(tile, own)
		setSpooledCount(tile, place+count)
	}
	putRun(tile, r, place)
	barrier()
	if packsInGroup() {
		for offset := 4 * lane(0); offset < int(countOf(total)%stopMark)*slotBytes(); offset += 4 * tileLanes() {
			store32(spoolAddress(tile)+offset, packedWord(offset))
		}
	}
}

func countFilled(r run) (count uint32) {
	for at := 0; at < runLength(); at++ {
		for slot := 0; slot < slotCount(); slot++ {
			if isFilled(r.stage, at, slot) {
				count++
			}
		}
	}
	return count
}

// putRun puts the elements of a run side by side, from a place among those of its tile.
func putRun(tile int, r run, place uint32) {
	for at := 0; at < runLength(); at++ {
		for slot := 0; slot < slotCount(); slot++ {
			if isFilled(r.stage, at, slot) {
				putSlot(tile, int(place), r.stage, at, slot)
				place++
			}
		}
	}
}

// Place copies each tile's elements from the spool to where those of the earlier tiles end.
func Place() {
	for tile := group(0); tile < rangeHi(); tile += groupCount(0) {
		from, bytes := spoolAddress(tile), int(spooledCount(tile))*slotBytes()
		before := newSum()
		readPrefix(tile, before)
		if to := outputAddress() + int(countOf(before))*slotBytes(); (to|bytes)&3 == 0 {
			copyWords(to, from, bytes)
		} else {
			for at := lane(0); at < bytes; at += tileLanes() {
				store8(to+at, load8(from+at))
			}
		}
	}
}

// copyWords has each thread load four words before it stores one, so that it waits for them only once.
func copyWords(to, from, bytes int) {
	row, last := 4*tileLanes(), bytes-4
	for at := 4 * lane(0); at < bytes; at += 4 * row {
		a, b := load32(from+at), load32(from+min(at+row, last))
		c, d := load32(from+min(at+2*row, last)), load32(from+min(at+3*row, last))
		store32(to+at, a)
		storeWithin(to, at+row, bytes, b)
		storeWithin(to, at+2*row, bytes, c)
		storeWithin(to, at+3*row, bytes, d)
	}
}

func storeWithin(to, at, bytes int, word uint32) {
	if at < bytes {
		store32(to+at, word)
	}
}
