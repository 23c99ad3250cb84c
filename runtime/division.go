package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	goruntime "runtime"
	"slices"
	"sync"
	"time"

	"github.com/gokernel/gokernel/runtime/internal/dealer"
	"github.com/gokernel/gokernel/runtime/internal/privatebins"
)

// A division runs an execution in parts, because it is too large for a device or has several. The parts
// keep the loop's numbers for their iterations, and start at multiples of its tiles. So their results are
// subtrees of the loop's own tree, and joining them in order gives the bits that one launch would.
type division struct {
	*execution
	burden
	plain   *execution                 // what the CPU runs: the same, unless devices run an understudy
	whole   string                     // why the only part is the whole loop, if it is
	grain   int                        // divides the start of every part
	end     int                        // of the iterations that may run
	layouts map[int]privatebins.Layout // by region, if each device has bins of its own

	mu      sync.Mutex // guards the rest, while devices work
	changed sync.Cond
	dealer  *dealer.Dealer
	began   time.Time
	waiting []*part // that have run, and are not joined
	faults  []error // of the devices that have left
	err     error   // ends the loop

	joined   int         // the end of the parts that are
	failure  *failure    // of the last of those
	appended [][]portion // to each filter
}

func (e *execution) divide(plain *execution, members []*Call) *division {
	d := &division{execution: e, plain: plain, burden: e.weigh(), whole: e.whyWhole(), end: e.iterations, appended: make([][]portion, len(e.filters))}
	d.changed.L = &d.mu
	if d.grain = e.row() * max(e.plan.Fast.Run, 1); e.reduces() {
		d.grain = 1
		for _, m := range members {
			if m.device != nil {
				d.grain = max(d.grain, tileOf(&e.planOn(m.device.info).General))
			}
		}
	}
	if plain != e {
		d.grain = max(d.grain/e.row(), 1) * e.row()
	}
	if d.whole != "" {
		d.grain = e.iterations
	}
	d.dealer = dealer.New(e.iterations, d.grain, e.plan.General.Heavy)
	return d
}

// A shift is devices that work at the same time. It starts when all those of the shift before it have failed.
type shift struct {
	members []*Call
	reason  string // for the profile
}

func (s shift) isCPU() bool { return len(s.members) == 1 && s.hasCPU() }

func (s shift) hasCPU() bool {
	return slices.ContainsFunc(s.members, func(m *Call) bool { return m.device == nil })
}

// run has shifts work until the loop ends, and joins the parts. The CPU does not begin a loop alone: the error is then a declined.
func (d *division) run(shifts []shift) (f *failure, err error) {
	claim := d.claimRegions
	if slices.ContainsFunc(shifts, shift.hasCPU) {
		claim = d.plain.claimForCPU
	}
	if err := claim(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, claim()) }()
	d.call.profile.lap(fetching)
	defer d.call.profile.lap(overlapping)

	for _, s := range shifts {
		begun := d.dealer.Left() < d.end
		if d.dealer.Left() == 0 || d.err != nil || begun && len(d.plan.Scan.Levels) > 0 {
			break
		}
		if s.isCPU() && (!begun || d.plain.mustNotSpeculateOnCPU()) {
			break
		}
		d.employ(s)
	}
	switch left := d.dealer.Left(); {
	case d.err != nil:
		return nil, d.err
	case left == d.end:
		return nil, declined{errors.Join(d.faults...)}
	case left > 0:
		err := fmt.Errorf("%w; %d of the loop's %d iterations have run", errors.Join(d.faults...), d.end-left, d.iterations)
		if d.isRepeatable() {
			return nil, declined{err}
		}
		return nil, incomplete{err}
	}
	if d.join(); d.end < d.iterations && d.failure == nil {
		return nil, errTermsFailAlone
	}
	for i, g := range d.sequels.gatherers() {
		g.deliver(d.appended[i], goruntime.GOMAXPROCS(0))
	}
	return d.failure, nil
}

// An incomplete error hides that devices have declined parts of a loop, since other parts have run.
type incomplete struct{ error }

func (i incomplete) Is(target error) bool { return errors.Is(i.error, target) }

// errUnwinding stops the devices. Nobody sees it.
var errUnwinding = errors.New("the caller is unwinding")

// employ has a shift work until no iterations are left, or none of its members. The CPU works on this goroutine, as it does alone.
func (d *division) employ(team shift) {
	shares := make([]*share, len(team.members))
	for i, m := range team.members {
		shares[i] = d.shareOf(m, len(team.members))
		d.dealer.Join(&shares[i].Hand)
	}
	var others sync.WaitGroup
	var ended bool
	defer func() {
		if !ended { // a combiner has panicked, or an iteration has ended this goroutine
			d.fail(errUnwinding)
		}
		others.Wait()
		for _, s := range shares {
			d.dismiss(s, team.reason)
		}
	}()
	if len(d.plan.Scan.Levels) > 0 && d.whole == "" {
		d.scan(shares[0])
		ended = true
		return
	}
	d.began = time.Now()
	for _, s := range shares { // so that none is left out for being slow to start
		s.next, _ = d.dealer.Deal(&s.Hand, 0)
	}
	own := max(slices.IndexFunc(shares, func(s *share) bool { return s.call.device == nil }), 0)
	for i, s := range shares {
		if i != own {
			others.Go(func() { d.labour(s) })
		}
	}
	d.labour(shares[own])
	ended = true
}

func (d *division) scan(s *share) {
	free, err := d.reserveTotals(s)
	if err == nil {
		defer free()
		err = d.prescan(s)
	}
	if err == nil {
		d.labour(s)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.settle(s, nil, err, 0)
}

// labour runs the parts that a share is dealt.
func (d *division) labour(s *share) {
	for ok := s.next.Len() > 0 || d.await(s); ok; {
		p, began := &part{stretch: stretch{s.next.Lo, s.next.Hi}}, time.Now()
		var err error
		if s.call.device != nil {
			err = d.runOnDevice(s, p)
		} else {
			if s.alone {
				d.join() // it prints at once
			}
			err = d.runOnCores(s, p)
		}
		ok = d.exchange(s, p, err, time.Since(began))
	}
}

func (d *division) await(s *share) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.deal(s)
}

// exchange hands in a part, and reports whether the share has got another.
func (d *division) exchange(s *share, p *part, err error, took time.Duration) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.changed.Broadcast()
	return d.settle(s, p, err, took) && d.deal(s)
}

// deal waits until the share has a part, or never will.
func (d *division) deal(s *share) (ok bool) {
	for d.err == nil {
		if s.next, ok = d.dealer.Deal(&s.Hand, time.Since(d.began)); ok || !d.dealer.Busy() {
			break
		}
		d.changed.Wait()
	}
	return ok
}

// settle notes how a part has ended, and reports whether its share goes on.
func (d *division) settle(s *share, p *part, err error, took time.Duration) bool {
	_, isDeclined := errors.AsType[declined](err)
	switch {
	case err == nil:
		if p.failure != nil {
			d.dealer.EndAt(p.lo)
		}
		d.dealer.Finish(&s.Hand, p.hi, took)
		d.waiting = append(d.waiting, p)
		s.iterations += p.length()
		s.call.profile.lap(hosting)
		return true
	case d.shrink(s, err):
		d.dealer.Finish(&s.Hand, s.next.Lo, 0)
		return true
	case isDeclined:
		s.fault, d.faults = err, append(d.faults, err)
	default:
		d.err = cmp.Or(d.err, err)
	}
	d.dealer.Leave(&s.Hand)
	return false
}

func (d *division) fail(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.err = cmp.Or(d.err, err)
	d.changed.Broadcast()
}

// join takes in the parts that follow those before them without a gap, up to the first that has failed. No device may be working.
func (d *division) join() {
	slices.SortFunc(d.waiting, func(a, b *part) int { return a.lo - b.lo })
	for ; len(d.waiting) > 0 && d.waiting[0].lo == d.joined && d.failure == nil; d.waiting = d.waiting[1:] {
		p, last := d.waiting[0], math.MaxInt
		if p.failure != nil {
			last = p.failure.iteration
		}
		d.work.graft(p.work)
		printInOrder(p.texts, last)
		for i, portion := range p.appended {
			d.appended[i] = append(d.appended[i], portion)
		}
		d.joined, d.failure = p.hi, p.failure
	}
}
