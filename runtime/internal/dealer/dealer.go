// Package dealer shares out a loop's iterations among devices of unknown speeds, so that they finish together.
//
// Each device takes a part, runs it, says how long that took, and takes the next. Parts are dealt in
// rising order. They start small, grow with what is known of the device, and shrink again toward the end.
// The package keeps no clock and takes no lock.
package dealer

import (
	"cmp"
	"math/bits"
	"slices"
	"time"
)

// A Part is the iterations from Lo up to Hi.
type Part struct{ Lo, Hi int }

// Len is the number of iterations.
func (p Part) Len() int { return p.Hi - p.Lo }

// A Hand is one device.
type Hand struct {
	Least int           // iterations that keep it busy
	Most  int           // iterations that fit its memory
	Brief time.Duration // if it is not 0, starting a part costs next to nothing, and each should take about this long

	held       Part    // empty while it is idle
	last       int     // iterations of its latest part
	parts      int     // that it has finished
	rate, best float64 // iterations a nanosecond: in its latest part, and in its quickest
	rivals     float64 // the others' rate when it was dealt its latest part, and so on iterations like those
}

// A Dealer has the iterations that nobody has taken.
type Dealer struct {
	total, grain int
	uneven       bool
	open         []Part // in order; no two touch
	end          int    // of the iterations that are wanted
	hands        []*Hand
}

// New returns a Dealer for so many iterations, whose parts start at multiples
// of grain. If uneven is set, some iterations may take far longer than others.
func New(total, grain int, uneven bool) *Dealer {
	return &Dealer{total: total, grain: grain, uneven: uneven, open: []Part{{0, total}}, end: total}
}

// Join adds a hand.
func (d *Dealer) Join(h *Hand) { d.hands = append(d.hands, h) }

// Leave removes a hand, and takes back its part.
func (d *Dealer) Leave(h *Hand) {
	d.Finish(h, h.held.Lo, 0)
	d.hands = slices.DeleteFunc(d.hands, func(other *Hand) bool { return other == h })
}

// EndAt says that the iterations from this one on are not wanted.
func (d *Dealer) EndAt(end int) {
	d.end = min(d.end, end)
	d.open = slices.DeleteFunc(d.open, func(p Part) bool { return p.Lo >= d.end })
	if n := len(d.open); n > 0 {
		d.open[n-1].Hi = min(d.open[n-1].Hi, d.end)
	}
}

// Left is the number of iterations that wait to be dealt.
func (d *Dealer) Left() (left int) {
	for _, p := range d.open {
		left += p.Len()
	}
	return left
}

// Busy reports whether any hand has a part, of which it may yet give some back.
func (d *Dealer) Busy() bool {
	return slices.ContainsFunc(d.hands, func(h *Hand) bool { return h.held.Len() > 0 })
}

// Finish says that h has run its part up to reached, which took some time. It takes back the rest.
func (d *Dealer) Finish(h *Hand, reached int, took time.Duration) {
	if done := reached - h.held.Lo; done > 0 {
		h.last, h.parts, h.rate = done, h.parts+1, float64(done)/float64(max(took, 1))
		h.best = max(h.best, h.rate)
	}
	if rest := (Part{reached, min(h.held.Hi, d.end)}); rest.Len() > 0 {
		d.reopen(rest)
	}
	h.held = Part{}
}

func (d *Dealer) reopen(p Part) {
	at, _ := slices.BinarySearchFunc(d.open, p, func(a, b Part) int { return a.Lo - b.Lo })
	from, to := at, at
	if at > 0 && d.open[at-1].Hi == p.Lo {
		from, p.Lo = at-1, d.open[at-1].Lo
	}
	if at < len(d.open) && d.open[at].Lo == p.Hi {
		to, p.Hi = at+1, d.open[at].Hi
	}
	d.open = slices.Replace(d.open, from, to, p)
}

// Deal gives an idle hand its next part, some time after the loop has started. It
// reports false if there is none for now, which can change only while the Dealer is Busy.
func (d *Dealer) Deal(h *Hand, elapsed time.Duration) (Part, bool) {
	if len(d.open) == 0 || d.Busy() && d.wouldHoldUp(h) {
		return Part{}, false
	}
	h.rivals, _ = d.others(h)
	first := &d.open[0]
	grains := max(min(d.size(h, elapsed), first.Len()+d.grain)/d.grain, 1)
	// A round end makes a part a few subtrees of a reduction, rather than many.
	round := 1 << max(bits.Len(uint(grains))-4, 0) * d.grain
	h.held = Part{first.Lo, (first.Lo + grains*d.grain) / round * round}
	if h.held.Hi >= first.Hi || first.Len() <= min(h.held.Len()+h.Least/2, h.Most) {
		h.held.Hi = first.Hi
	}
	if first.Lo = h.held.Hi; first.Len() == 0 {
		d.open = d.open[1:]
	}
	return h.held, true
}

// wouldHoldUp reports whether the others would finish all that is left before h finished its smallest part.
// A device's slower parts say little, since they may have paid for compiling, or for the data that all parts share.
func (d *Dealer) wouldHoldUp(h *Hand) bool {
	others, held := d.others(h)
	left, rate := d.Left(), h.best
	if h.Brief > 0 {
		rate, others = h.rate, min(others, cmp.Or(h.rivals, others)) // if they have sped up since, so will h
	}
	return h.parts > 1 && float64(min(max(h.Least, d.grain), left))/rate*others > float64(left+held)
}

// others gives the joint rate of all hands but h, and the iterations that they hold.
func (d *Dealer) others(h *Hand) (rate float64, held int) {
	for _, other := range d.hands {
		if other != h {
			rate, held = rate+other.rate, held+other.held.Len()
		}
	}
	return rate, held
}

const (
	growth = 4 // from one part to the next

	// A part is at most this fraction of its hand's share of what is left, so that a wrong guess of speeds can be made up for.
	ofRest = 3

	// Where iterations are uneven, those that follow a part may take no time at all. So the part is also at
	// most this fraction of its hand's share of the whole loop, and of the time so far.
	ofWhole   = 32
	shortPart = 4 * time.Millisecond // below which starting parts costs more than evenness is worth
)

func (d *Dealer) size(h *Hand, elapsed time.Duration) int {
	if len(d.hands) == 1 {
		return h.Most
	}
	share := d.share(h)
	size := min(share*float64(d.Left())/ofRest, float64(h.last*growth))
	if d.uneven {
		size = min(size, share*float64(d.total)/ofWhole, max(h.rate*float64(max(elapsed/ofWhole, shortPart)), float64(h.Least*growth)))
	}
	if h.Brief > 0 {
		size = min(size, h.rate*float64(h.Brief))
	}
	return min(max(int(size), h.Least), h.Most)
}

// share is the fraction of the work that h does, if the hands that have yet to finish a part are as fast.
func (d *Dealer) share(h *Hand) float64 {
	if h.parts == 0 {
		return 0
	}
	var all float64
	for _, other := range d.hands {
		if other.parts == 0 {
			other = h
		}
		all += other.rate
	}
	return h.rate / all
}
