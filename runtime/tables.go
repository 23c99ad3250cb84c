package runtime

import (
	"github.com/gokernel/gokernel/runtime/grid"
	"github.com/gokernel/gokernel/runtime/plan"
)

// layTables shapes the tables of the loop's histograms, and reports whether the Fast kernel can use them.
func (o *offload) layTables() (direct bool) {
	if len(o.plan.Tables) == 0 {
		return true
	}
	bins := make([]grid.Bins, len(o.plan.Tables))
	for i := range bins {
		bins[i] = o.bins(&o.plan.Tables[i])
	}
	o.tables, o.shaper.TableBytes = grid.Tables(o.device.info, o.plan, bins)
	for i, t := range o.tables {
		if t.First == grid.Hashed && len(o.plan.Tables[i].Extents) > 0 {
			return false
		}
	}
	return true
}

// bins encloses those that the loop may update through t. A check stops it short of any beyond its region.
func (e *execution) bins(t *plan.Table) grid.Bins {
	if len(t.Extents) == 0 {
		return grid.Bins{}
	}
	region := e.roots[t.Region]
	first, last := region.Hi, region.Lo-1
	for _, extent := range t.Extents {
		if offsets := e.bounds[extent]; !offsets.Empty() {
			first, last = min(first, offsets.Lo), max(last, offsets.Hi)
		}
	}
	first, last = max(first, region.Lo), min(last, region.Hi-1)
	first += ((t.Phase-first)%t.Stride + t.Stride) % t.Stride
	if first > last {
		return grid.Bins{}
	}
	return grid.Bins{First: first, Count: (last-first)/t.Stride + 1}
}

func (o *offload) tableParam(p plan.Param) int64 {
	switch t := o.tables[p.Index]; p.Kind {
	case plan.TableAt:
		return t.At
	case plan.TableRows:
		return t.Rows
	case plan.TableCopies:
		return t.Copies
	default:
		return t.First
	}
}
