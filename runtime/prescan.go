package runtime

import (
	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file lets a scan run in parts. The totals of all its tiles are small, and stay on the device. The parts pass
// through it once for each level, to leave those, and once more to run. So the bits are those of the whole loop.

// A termsPass is that of one level.
type termsPass struct {
	level *plan.Level
	end   int // of the iterations that have a running state
}

// prescan makes the passes that come before a scan's own.
func (d *division) prescan(s *share) error {
	for i := range d.plan.Scan.Levels {
		pass := &termsPass{&d.plan.Scan.Levels[i], d.end}
		for lo := 0; lo < pass.end; {
			p := &part{stretch: stretch{lo, min(lo+s.Most, pass.end)}, terms: pass}
			if err := d.runOnDevice(s, p); err == nil {
				lo = p.hi
			} else if !d.shrink(s, err) {
				return err
			}
		}
		d.end = pass.end
	}
	d.dealer.EndAt(d.end)
	return nil
}

// isPrescanned reports whether o is one of several parts of a scan, whose totals it does not find by itself.
func (o *offload) isPrescanned() bool { return o.part != nil && o.part.totals != 0 }

// sumPart leaves the totals of a part's tiles and, after the last, turns all into prefixes. A report says that nothing counts.
func (o *offload) sumPart() (*report, error) {
	pass := o.part.terms
	r, err := o.sumLevel(pass.level, o.hi)
	if err != nil || r != nil && (r.discards() || o.doubts(r)) {
		return r, err
	}
	if r != nil {
		pass.end = r.iteration + 1
		if err := o.device.mailbox.reset(); err != nil {
			return nil, err
		}
	}
	if o.hi >= pass.end {
		if err := o.sweep(&pass.level.Sweeps, arith.CeilDiv(pass.end, tileOf(&pass.level.General))); err != nil {
			return nil, err
		}
	}
	r, _, err = o.collect(0)
	return r, err
}

// reserveTotals returns a function that frees them.
func (d *division) reserveTotals(s *share) (free func(), err error) {
	device := s.call.device
	device.memory.Lock()
	defer device.memory.Unlock()
	if s.totals, err = s.call.scope.Alloc(device.memory, uint64(d.totalsBytes())); err != nil {
		return nil, declined{new(room).explain(err)}
	}
	return func() {
		device.memory.Lock()
		defer device.memory.Unlock()
		device.Free(s.totals)
	}, nil
}
