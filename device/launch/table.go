package launch

// The compiler binds this file to one plan.Table at a time, and update.go to its
// cells. A kernel clears its tables, waits, runs its iterations, waits, and flushes them.

func tableAt() uint32
func tableRows() uint32
func tableCopies() uint32
func tableHashed() bool

// The bins of a direct table, by their offsets from the start of their region.

func regionStart() uint64
func firstBin() uint64
func binStride() uint64

// updateBin is Update for a bin. A cell is at least a word, so it may be wider than that.

func binBytes() uint64
func updateBin(at, term uint64)

// A cell or a tag in group memory. A tag is the address of the bin that has its row, or 0.

func readCell(at uint32) uint64
func writeCell(at uint32, bits uint64)
func readTag(at uint32) uint64
func clearTag(at uint32)
func claimTag(at uint32, bin uint64) (owner uint64)

func flatLane() uint32  { return uint32(lane(0) + laneCount(0)*(lane(1)+laneCount(1)*lane(2))) }
func flatLanes() uint32 { return uint32(laneCount(0) * laneCount(1) * laneCount(2)) }

func rowBytes() uint32      { return tableCopies() * uint32(numberBytes()) }
func tag(row uint32) uint32 { return tableAt() + tableRows()*rowBytes() + 8*row }

// column is the first row's cell for a thread. With a copy for each thread of a warp, they all use different banks.
func column(thread uint32) uint32 {
	return tableAt() + thread&(tableCopies()-1)*uint32(numberBytes())
}

// ClearTable does the thread's share of emptying the table.
func ClearTable() {
	for k := flatLane(); k < tableRows()*tableCopies(); k += flatLanes() {
		writeCell(tableAt()+k*uint32(numberBytes()), identity())
	}
	for row := flatLane(); tableHashed() && row < tableRows(); row += flatLanes() {
		clearTag(tag(row))
	}
}

// Gather takes a term for the bin at an address, which is so many strides into its region if it has one.
func Gather(bin uint64, strides uint32, term uint64) {
	// The part in brackets is the same for all of the thread's terms.
	cell := (column(flatLane()) - uint32(firstBin()/binStride())*rowBytes()) + strides*rowBytes()
	if tableHashed() {
		row := hashRow(bin)
		if owner := claimTag(tag(row), bin); owner != 0 && owner != bin {
			updateBin(bin, term)
			return
		}
		cell = column(flatLane()) + row*rowBytes()
	}
	Update(uint64(cell), term)
}

// hashRow multiplies by the golden ratio, which keeps the elements of an array apart.
func hashRow(bin uint64) uint32 {
	const goldenRatio = 0x9e3779b9
	return uint32(uint64(uint32(bin/binBytes())*goldenRatio) * uint64(tableRows()) >> 32)
}

// FlushTable does the thread's share of adding the rows to their bins. It
// leaves out those that got no term, whose bins may not even exist.
func FlushTable() {
	for row := flatLane(); row < tableRows(); row += flatLanes() {
		total := identity()
		for k := range tableCopies() {
			total = apply(total, readCell(column(row+k)+row*rowBytes())) // neighbouring threads start in different banks
		}
		if total == identity() {
			continue
		}
		bin := regionStart() + firstBin() + uint64(row)*binStride()
		if tableHashed() {
			bin = readTag(tag(row))
		}
		updateBin(bin, total)
	}
}
