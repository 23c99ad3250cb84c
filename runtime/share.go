package runtime

import (
	"errors"
	goruntime "runtime"
	"time"

	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/internal/dealer"
	"github.com/gokernel/gokernel/runtime/internal/privatebins"
)

// A share is a member's work on one division.
type share struct {
	call *Call // the member
	dealer.Hand
	next  dealer.Part
	alone bool

	cores  int                       // of the CPU
	frugal bool                      // the device has no room to leave the regions that pass through it
	bins   map[int]*privatebins.Bins // by region
	totals driver.Addr               // of a scan

	began      time.Duration // by the profile's clock
	iterations int           // that it has run
	fault      error         // why it has left the rest to others
}

// Light iterations are so quick that a part needs many to be worth its start.
const (
	lightPerUnit = 1 << 12
	lightPerCore = minLightBlock
)

// shareOf readies one of so many members.
func (d *division) shareOf(m *Call, members int) *share {
	s := &share{call: m, alone: members == 1, began: m.profile.lap(hosting)}
	heavy := d.plan.General.Heavy
	if m.device == nil {
		// A goroutine that returns from a driver would otherwise wait for a core, while its device is idle.
		if s.cores = max(goruntime.GOMAXPROCS(0)-(members-1), 1); d.plan.Prints || d.call.watch.OneCore() {
			s.cores = 1
		}
		if s.Least, s.Most = s.cores*(d.iterations/d.plain.iterations), d.iterations; !heavy {
			s.Least = max(s.Least, s.cores*lightPerCore)
		}
		if !s.alone {
			s.Brief = briefPart
		}
		d.plain.startHistograms(s.cores)
		return s
	}
	info := &m.device.info
	kernels := d.planOn(*info)
	switch {
	case len(kernels.Blocks) > 0:
		s.Least = d.gaitOfBlocks(info, &kernels.Blocks[0]).least
	case heavy:
		s.Least = d.gaitOf(info, &kernels.General).least
	default:
		s.Least = max(info.Units, 1) * lightPerUnit
	}
	s.Most = arith.RoundUp(max(d.most(info.Memory, s.Least, d.iterations), 1), d.grain)
	s.frugal = !d.call.choice.IsList() || uint64(d.objects) > info.Memory/2
	if !s.alone {
		s.bins = map[int]*privatebins.Bins{}
		for r, layout := range d.layouts {
			s.bins[r] = layout.New(d.roots[r].Ptr, d.roots[r].Lo, d.roots[r].Hi)
		}
	}
	d.call.scope.Attach(&m.scope)
	return s
}

func (d *division) runOnDevice(s *share, p *part) (err error) {
	p.work, p.totals = d.work.branch(p.lo), s.totals
	e := d.narrowed(s.call, p)
	for r := range e.roots {
		if e.roots[r].Passing = s.frugal && d.passing[r]; s.bins[r] != nil {
			e.roots[r].Ptr = s.bins[r].Start()
		}
	}
	if p.failure, err = e.offload(s.call.device, p); err != nil {
		return err
	}
	return e.collectTallies()
}

// shrink makes the share's parts smaller after an error, and reports whether that may help.
func (d *division) shrink(s *share, err error) bool {
	large, ok := errors.AsType[tooLarge](err)
	if !ok || uint64(d.largestShared) > s.call.device.info.Memory {
		return false
	}
	most := arith.RoundUp(large.worthTrying, d.grain)
	if most == 0 || most >= large.tried {
		return false
	}
	s.Most, s.frugal = most, true
	return true
}

// dismiss ends a share, however the loop has ended.
func (d *division) dismiss(s *share, reason string) {
	if d.dealer.Leave(&s.Hand); s.call.device == nil {
		d.err = errors.Join(d.err, d.mergeHistograms())
	}
	for _, bins := range s.bins {
		bins.Merge()
	}
	if s.fault != nil {
		reason = "it left the rest to others: " + s.fault.Error()
	}
	if s.iterations > 0 || s.fault != nil {
		s.call.profile.placed(s.began, d.index, s.iterations, s.call.choice, reason, nil)
	}
}
