package runtime

import "github.com/gokernel/gokernel/runtime/plan"

// sumTerms makes the launches that come before a scan's own. It returns where the iterations end: those
// after the first whose terms fail have no running state. A report says that none of them is to run.
func (o *offload) sumTerms() (end int, r *report, err error) {
	if end = o.iterations; o.pass.end > 0 {
		return end, nil, nil
	}
	for i := range o.plan.Scan.Levels {
		level := &o.plan.Scan.Levels[i]
		if r, err = o.sumLevel(level, end); err != nil || r != nil && (r.discards() || o.doubts(r)) {
			return 0, r, err
		}
		if r != nil {
			end = r.iteration + 1
			if err := o.device.mailbox.reset(); err != nil {
				return 0, nil, err
			}
		}
		if err := o.sweep(&level.Sweeps, ceilDiv(end, tileOf(&level.General))); err != nil {
			return 0, nil, err
		}
	}
	return end, nil, nil
}

// sumLevel leaves the totals of the tiles. It waits for them only if they may fail.
func (o *offload) sumLevel(level *plan.Level, end int) (*report, error) {
	tile, mayFail := tileOf(&level.General), level.General.Fails && o.mayFail()
	if end <= tile && !mayFail {
		return nil, nil
	}
	err := o.split(0, end, tile, func(k *plan.Kernel, lo, hi int) error {
		totals := &level.General
		if k == &o.plan.Fast {
			totals = &level.Fast
		}
		return o.launch(totals, o.shaper.Tiles(totals, ceilDiv(hi-lo, tile)), launch{lo: lo, hi: hi, walk: 1})
	})
	if err != nil || !mayFail {
		return nil, err
	}
	r, _, err := o.device.mailbox.collect(0, o.plan.Sites)
	return r, err
}

func (o *offload) sweep(s *plan.Sweeps, tiles int) error {
	launchOver := func(k *plan.Kernel, width int) error {
		return o.launch(k, o.shaper.Tiles(k, ceilDiv(tiles, width*k.Lanes)), launch{hi: tiles, walk: width})
	}
	for width := 1; width < tiles; width *= s.Subtrees.Lanes {
		if err := launchOver(&s.Subtrees, width); err != nil {
			return err
		}
	}
	return launchOver(&s.Prefixes, 1)
}

func (o *offload) totalsBytes() int64 {
	return int64(o.iterations/tileOf(&o.plan.General)+1) * o.plan.Scan.TileBytes
}

// termsOverlap reports whether an iteration may write what its terms then read, through another slice or pointer.
func (e *execution) termsOverlap() bool {
	for _, pair := range e.plan.Scan.Apart {
		if e.footprint.Writes(pair.Written, e.footprint.Extent(pair.Read)) {
			return true
		}
	}
	return false
}
