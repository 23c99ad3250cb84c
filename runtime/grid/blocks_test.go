package grid

import (
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestBlocksHaveAGroupForEachTileOrNone(t *testing.T) {
	s := Shaper{Device: driver.Info{GPU: true, Units: 132}}
	b := &plan.Blocks{Kernel: plan.Kernel{Lanes: 256}, Rows: 128, Columns: 64, Slab: 16}
	for name, c := range map[string]struct {
		rows, columns int
		trips         int64
		want          [3]uint32
	}{
		"whole":      {1024, 1024, 16, [3]uint32{8, 16, 1}},
		"cut short":  {1025, 1023, 17, [3]uint32{9, 16, 1}},
		"few trips":  {1024, 1024, 15, [3]uint32{}},
		"few tiles":  {256, 256, 256, [3]uint32{}},
		"too low":    {127, 1 << 20, 16, [3]uint32{}},
		"too narrow": {1 << 20, 63, 16, [3]uint32{}},
		"too wide":   {128, 64 << 16, 16, [3]uint32{}},
	} {
		if grid, ok := s.Blocks(b, c.rows, c.columns, c.trips); ok != (c.want[0] > 0) || ok && grid.Groups != c.want {
			t.Errorf("%s: got %v and %v, want %v", name, grid.Groups, ok, c.want)
		}
	}
}
