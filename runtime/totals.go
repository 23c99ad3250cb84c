package runtime

import (
	"errors"

	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/runtime/plan"
)

// errTermsFailAlone keeps a scan from ending early without a word, since its terms make only checks that its iterations make too.
var errTermsFailAlone = errors.New("the terms of a scan failed in an iteration that does not")

// sumTerms makes the launches that come before a scan's own. It returns where the iterations end: those
// after the first whose terms fail have no running state. A report says that none of them is to run.
func (o *offload) sumTerms() (end int, r *report, err error) {
	if end = o.hi; o.pass.end > 0 || o.isPrescanned() {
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
		if err := o.sweep(&level.Sweeps, arith.CeilDiv(end, tileOf(&level.General))); err != nil {
			return 0, nil, err
		}
	}
	return end, nil, nil
}

// sumLevel leaves the totals of the tiles. It waits for them only if they may fail, or take long.
func (o *offload) sumLevel(level *plan.Level, end int) (*report, error) {
	tile, mayFail := tileOf(&level.General), level.General.Fails && o.mayFail()
	if end <= tile && !mayFail && !o.isPrescanned() {
		return nil, nil
	}
	_, err := o.pace(o.gaitOf(&o.device.info, &level.General), stretch{o.lo, end}, func(lo, hi int) error {
		return o.split(lo, hi, tile, func(k *plan.Kernel, lo, hi int) error {
			totals := &level.General
			if k == &o.plan.Fast {
				totals = &level.Fast
			}
			return o.launch(totals, o.shaper.Tiles(totals, arith.CeilDiv(hi-lo, tile)), launch{lo: lo, hi: hi, walk: 1})
		})
	})
	if err != nil || !mayFail && o.pacer.running == 0 {
		return nil, err
	}
	r, _, err := o.collect(0)
	return r, err
}

// findsTerms reports whether k is one of those that come before a scan's own.
func (o *offload) findsTerms(k *plan.Kernel) bool {
	return k != &o.plan.General && len(o.plan.Scan.Levels) > 0
}

func (o *offload) sweep(s *plan.Sweeps, tiles int) error {
	launchOver := func(k *plan.Kernel, width int) error {
		return o.launch(k, o.shaper.Tiles(k, arith.CeilDiv(tiles, width*k.Lanes)), launch{hi: tiles, walk: width})
	}
	for width := 1; width < tiles; width *= s.Subtrees.Lanes {
		if err := launchOver(&s.Subtrees, width); err != nil {
			return err
		}
	}
	return launchOver(&s.Prefixes, 1)
}

func (e *execution) totalsBytes() int64 {
	return int64(e.iterations/tileOf(&e.plan.General)+1) * e.plan.Scan.TileBytes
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
