package runtime

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/footprint"
)

// This file spares short loops on the CPU the survey, which would take longer than they do.

// maxShort is the most iterations of a short loop. Tests lower it.
var maxShort = minLightBlock

// isShort reports whether one core will run the loop in a moment, with nothing to claim and nobody to tell how.
func (e *execution) isShort() bool {
	c := e.call
	return c.device == nil && e.iterations <= maxShort && !e.plan.General.Heavy && c.profile == nil && c.watch == nil && c.scope.Idle()
}

// keepsPlainOrder reports whether the plain loop gives the bits that all other paths do.
func (e *execution) keepsPlainOrder() bool {
	return len(e.plan.Scan.Levels) == 0 && (e.plan.Exact || !e.reduces())
}

// onlyReads reports whether a loop with these regions assigns nothing but accumulators that lie outside them, and is run once.
func (e *execution) onlyReads(objects []footprint.Span) bool {
	p := e.plan
	for r := range p.Regions {
		if p.Regions[r].Target.Use&marshal.Write != 0 {
			return false
		}
	}
	return len(e.sequels.all)+len(e.histograms) == 0 && !p.General.Speculates && !p.Fold.Speculates &&
		!e.targetsOverlap(func(s footprint.Span) bool { return slices.ContainsFunc(objects, s.Meets) })
}
