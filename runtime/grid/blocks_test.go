package grid

import (
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestBlocksHaveAGroupForEachTileOrNone(t *testing.T) {
	s := Shaper{Device: driver.Info{GPU: true, Units: 132}}
	choices := []plan.Blocks{
		{Kernel: plan.Kernel{Lanes: 256}, Rows: 128, Columns: 128, Slab: 16},
		{Kernel: plan.Kernel{Lanes: 256}, Rows: 64, Columns: 64, Slab: 16},
	}
	for name, c := range map[string]struct {
		rows, columns int
		trips         int64
		want          [3]uint32
	}{
		"whole":      {2048, 2048, 16, [3]uint32{16, 16, 1}},
		"cut short":  {2049, 2047, 17, [3]uint32{17, 16, 1}},
		"medium":     {1024, 1024, 16, [3]uint32{16, 16, 1}},
		"small":      {512, 512, 16, [3]uint32{8, 8, 1}},
		"narrow":     {1 << 16, 65, 16, [3]uint32{1024, 2, 1}},
		"few trips":  {1024, 1024, 15, [3]uint32{}},
		"few tiles":  {256, 256, 256, [3]uint32{}},
		"too low":    {63, 1 << 20, 16, [3]uint32{}},
		"too narrow": {1 << 20, 63, 16, [3]uint32{}},
		"too wide":   {128, 128 << 16, 16, [3]uint32{}},
	} {
		if k, grid := s.Blocks(choices, c.rows, c.columns, c.trips); (k != nil) != (c.want[0] > 0) || grid.Groups != c.want {
			t.Errorf("%s: got %v and %v, want %v", name, grid.Groups, k, c.want)
		}
	}
}
