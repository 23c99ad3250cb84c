package grid

import (
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// unitsPerTile is about how much faster a multiprocessor runs a nest in blocks. With fewer tiles, too many would be idle.
const unitsPerTile = 4

// Blocks shapes a loop with these counts as a group for each tile, unless it is better run without blocks.
func (s Shaper) Blocks(b *plan.Blocks, rows, columns int, trips int64) (grid driver.Grid, ok bool) {
	if rows < b.Rows || columns < b.Columns || trips < int64(b.Slab) {
		return grid, false
	}
	down, across := ceilDiv(rows, b.Rows), ceilDiv(columns, b.Columns)
	if s.Device.GPU && b.Columns > 1 && down*across*unitsPerTile < s.Device.Units {
		return grid, false
	}
	grid = s.cover(&b.Kernel, [3]int{b.Kernel.Lanes, 1, 1}, [3]int{down, across, 1})
	return grid, int(grid.Groups[0]) == down && int(grid.Groups[1]) == across
}
