package grid

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestTablesAreLegal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		device := driver.Info{GroupBytes: []int64{32 << 10, 48 << 10, 2 << 20}[r.IntN(3)]}
		loop := &plan.Loop{GroupBytes: r.Int64N(30 << 10), General: plan.Kernel{Heavy: r.IntN(2) == 0}}
		var bins []Bins
		for range 1 + r.IntN(12) {
			loop.Tables = append(loop.Tables, plan.Table{Cell: 4 << r.IntN(2), Extents: make([]int, r.IntN(3))})
			bins = append(bins, Bins{First: r.Int64N(100), Count: r.Int64N(1 << r.IntN(20))})
		}
		tables, bytes := Tables(device, loop, bins)
		var end int64
		for i, table := range tables {
			serves := table.First == Hashed && table.Rows > 0 ||
				len(loop.Tables[i].Extents) > 0 && table.First == bins[i].First && table.Rows == bins[i].Count
			if !serves || table.At < end || table.At%8 != 0 || bits.OnesCount64(uint64(table.Copies)) != 1 {
				t.Fatalf("table %d of %+v, for %+v", i, tables, bins)
			}
			if end = table.At + table.Rows*table.Copies*loop.Tables[i].Cell; table.First == Hashed {
				if end%plan.TagBytes != 0 {
					t.Fatalf("the tags of %+v are not aligned", table)
				}
				end += table.Rows * plan.TagBytes
			}
		}
		if bytes == 0 || end > bytes || bytes+loop.GroupBytes > device.GroupBytes {
			t.Fatalf("%+v take %d bytes of %d, beside %d", tables, bytes, device.GroupBytes, loop.GroupBytes)
		}
	}
}

func TestCopiesFollowTheBins(t *testing.T) {
	loop := &plan.Loop{Tables: []plan.Table{{Cell: 4, Extents: []int{0}}}}
	for _, c := range []struct{ bins, copies, first int64 }{{1, 32, 0}, {256, 32, 0}, {257, 16, 0}, {12_000, 1, 0}, {1 << 20, hashedCopies, Hashed}} {
		tables, _ := Tables(driver.Info{GroupBytes: 48 << 10}, loop, []Bins{{Count: c.bins}})
		if got := tables[0]; got.Copies != c.copies || got.First != c.first {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestGroupsWithTablesAreFew(t *testing.T) {
	s, k := Shaper{Device: gpu, TableBytes: 512}, &plan.Kernel{Lanes: 256, Run: 1, Binned: true}
	nest, _ := s.Nest(k, []int{1000, 1000, 1000})
	for _, grid := range []driver.Grid{s.Line(k, 1<<30), s.Tiles(k, 1<<20), nest} {
		if groups := int(grid.Groups[0] * grid.Groups[1] * grid.Groups[2]); groups > binnedGroupsPerUnit*gpu.Units || groups < 8*gpu.Units || grid.DynamicBytes != 512 {
			t.Errorf("got %+v", grid)
		}
	}
}
