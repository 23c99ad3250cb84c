package launch

// These take the places of ScanRun and PackRun in a kernel that has a ledger.
// Its sums are exact, its tiles are whole, and its terms cannot fail.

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
	placeWindows(r.stage, running)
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
