package explain

import (
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/gokernel/gokernel/runtime/placement"
)

func (c *call) predict() (p Prediction, sizes assignment) {
	u := &c.unknowns
	given := u.assumed()
	for _, name := range u.all() {
		if value, ok := c.Sizes.given(name); ok {
			given[name] = value
		}
	}
	isGiven := func(name string) bool { _, ok := c.Sizes.given(name); return ok }
	isImplied := func(name string) bool { _, ok := u.implied[name]; return ok }
	counts := slices.DeleteFunc(slices.Clone(u.counts), isImplied)
	free := slices.DeleteFunc(slices.DeleteFunc(slices.Concat(counts, u.others), isImplied), isGiven)
	n := c.Sizes.Rest
	if n == 0 {
		n = c.typicalSize(given, free)
	}
	sizes = c.complete(given.with(free, n))
	p.Sizes = []Size{}
	for _, name := range u.all() {
		if value, ok := sizes[name]; ok && (isGiven(name) || !isImplied(name)) {
			p.Sizes = append(p.Sizes, Size{name, value, isGiven(name) || c.Sizes.Rest != 0 && slices.Contains(free, name)})
		}
	}
	p.Varied = append([]string{}, free...)
	if len(counts) > 0 && !slices.ContainsFunc(counts, func(name string) bool { return !isGiven(name) }) {
		p.Varied = counts
	}
	scaled := maps.Clone(sizes)
	maps.DeleteFunc(scaled, func(name string, _ int64) bool { return isImplied(name) || slices.Contains(u.lengths, name) }) // they grow with the rest

	load := c.workload(sizes)
	p.Guessed = load.guessed
	for k := range c.Devices {
		d := &c.Devices[k]
		t := Time{Device: d.Name, Assumed: d.Assumed, Time: load.on(d, false), Kept: load.on(d, true), Start: d.Rates.Start + d.Rates.Build}
		if k > 0 && len(p.Varied) > 0 {
			t.WinsFrom, t.KeptWinsFrom = c.breakEven(k, false, scaled, p.Varied), c.breakEven(k, true, scaled, p.Varied)
		}
		if c.Budget > 0 && !d.Assumed && load.on(d, c.Kept) <= c.Budget {
			p.Meeting = append(p.Meeting, d.Name)
		}
		p.Times = append(p.Times, t)
	}
	return p, sizes
}

func (a assignment) with(names []string, value int64) assignment {
	a = maps.Clone(a)
	for _, name := range names {
		a[name] = value
	}
	return a
}

// typicalSize is the largest power of ten at which the plain function takes at most a few seconds and a gigabyte.
func (c *call) typicalSize(sizes assignment, free []string) int64 {
	const most = 1e9
	n := int64(10)
	for ; n < most; n *= 10 {
		if load := c.workload(sizes.with(free, 10*n)); load.on(&c.Devices[0], false) > 5*time.Second || load.bytes > most {
			break
		}
	}
	return n
}

// breakEven is the least size from which Devices[k] wins for as long as the data could fit in a machine, or 0.
func (c *call) breakEven(k int, kept bool, sizes assignment, varied []string) int64 {
	const mostBytes, longest = 1 << 36, time.Hour
	judge := func(n int64) (wins, absurd bool) {
		load := c.workload(sizes.with(varied, n))
		own := load.on(&c.Devices[k], kept)
		wins = !slices.ContainsFunc(c.Devices[:k], func(rival Device) bool { return rival.isHost() && load.on(&rival, kept) <= own })
		return wins, load.bytes > mostBytes || own > longest
	}
	var lost, won int64
	for n := int64(1); n < maxSize; n *= 2 {
		wins, absurd := judge(n)
		switch {
		case absurd && n > 1:
			n = maxSize
		case !wins:
			lost, won = n, 0
		case won == 0:
			won = n
		}
	}
	if won == 0 {
		return 0
	}
	return lost + 1 + int64(sort.Search(int(won-lost-1), func(i int) bool {
		wins, _ := judge(lost + 1 + int64(i))
		return wins
	}))
}

// A workload is the kernel loops of a call. Data moves once for them all.
type workload struct {
	onHost, onDevice []run
	inOrder          float64 // the nanoseconds of the loops that run as written, whatever the device
	traffic          placement.Traffic
	bytes            int64
	guessed          bool
}

func (c *call) workload(sizes assignment) (w workload) {
	sizes = c.complete(sizes)
	var replaced []int
	for _, l := range slices.Backward(c.loops) { // those that stand in for others come last
		r := c.survey(l, sizes)
		w.guessed = w.guessed || r.job.Guessed
		if l.Plan.InOrder != "" {
			if l.Replaces == nil {
				w.inOrder += r.on(&c.Devices[0])
			}
			continue
		}
		if l.Replaces == nil {
			w.onHost = append(w.onHost, r)
		}
		if !slices.ContainsFunc(append([]int{l.number}, l.Replaces...), func(k int) bool { return slices.Contains(replaced, k) }) {
			w.onDevice, replaced = append(w.onDevice, r), append(replaced, l.Replaces...)
		}
	}
	for _, d := range c.moved(sizes) {
		w.bytes, w.guessed = w.bytes+d.Bytes, w.guessed || d.Deep
		if d.Sent {
			w.traffic.Add(placement.Traffic{In: d.Bytes, Objects: d.objects})
		}
		if d.Fetched {
			w.traffic.Add(placement.Traffic{Out: d.Bytes})
		}
	}
	return w
}

// moved joins the data of all loops by name. The first to use some says whether it is sent.
func (c *call) moved(sizes assignment) (all []Data) {
	for _, l := range c.loops {
		if l.Replaces != nil {
			continue
		}
		for _, d := range c.data(l, sizes) {
			if k := slices.IndexFunc(all, func(earlier Data) bool { return earlier.Name == d.Name }); k >= 0 {
				all[k].Bytes, all[k].Fetched = max(all[k].Bytes, d.Bytes), all[k].Fetched || d.Fetched
			} else {
				all = append(all, d)
			}
		}
	}
	return all
}

func (w *workload) on(d *Device, kept bool) time.Duration {
	const longest = 1e18
	runs, total := w.onHost, w.inOrder
	if !d.isHost() {
		if runs = w.onDevice; !kept {
			total += float64(d.Rates.Move(w.traffic))
		}
	}
	for _, r := range runs {
		total += r.on(d)
	}
	return time.Duration(min(total, longest))
}
