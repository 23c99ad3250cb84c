package dealer

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// A player is a simulated device.
type player struct {
	Hand
	speed    float64       // work a nanosecond
	overhead time.Duration // of each part
	first    time.Duration // more for the first
	lasts    int           // parts, after which it fails; 0 if it never does

	part     Part
	reached  int
	began    time.Duration
	finishes time.Duration // its part, or its last
	taken    int
}

// play runs a loop whose first n iterations are work(n) in all, and returns the parts that were finished, in order.
func play(d *Dealer, players []*player, work func(n int) float64) (done []Part) {
	for _, p := range players {
		d.Join(&p.Hand)
	}
	for now := time.Duration(0); ; {
		var next *player
		for _, p := range players {
			if p.part.Len() == 0 && slices.Contains(d.hands, &p.Hand) {
				p.take(d, now, work)
			}
			if p.part.Len() > 0 && (next == nil || p.finishes < next.finishes) {
				next = p
			}
		}
		if next == nil {
			slices.SortFunc(done, func(a, b Part) int { return a.Lo - b.Lo })
			return done
		}
		if now = next.finishes; next.lasts > 0 && next.taken > next.lasts {
			d.Leave(&next.Hand)
		} else {
			d.Finish(&next.Hand, next.reached, now-next.began)
			done = append(done, Part{next.part.Lo, next.reached})
		}
		next.part = Part{}
		next.take(d, now, work)
	}
}

func (p *player) take(d *Dealer, now time.Duration, work func(n int) float64) {
	if !slices.Contains(d.hands, &p.Hand) {
		return
	}
	var ok bool
	if p.part, ok = d.Deal(&p.Hand, now); !ok {
		return
	}
	took := func() time.Duration { return time.Duration((work(p.reached) - work(p.part.Lo)) / p.speed) }
	p.reached = p.part.Hi
	for p.Brief > 0 && took() > 4*p.Brief && p.reached-p.part.Lo > 2*d.grain { // as the CPU does, it gives back what takes too long
		p.reached = (p.part.Lo + p.reached) / 2 / d.grain * d.grain
	}
	p.began, p.finishes = now, now+p.overhead+took()
	if p.taken++; p.taken == 1 {
		p.finishes += p.first
	}
}

func wantCovered(t *testing.T, done []Part, total, grain int) {
	t.Helper()
	next := 0
	for _, p := range done {
		if p.Lo != next || p.Lo%grain != 0 {
			t.Fatalf("%v follows iteration %d, with a grain of %d", p, next, grain)
		}
		next = p.Hi
	}
	if next != total {
		t.Fatalf("the parts end at %d, want %d", next, total)
	}
}

func TestDevicesFinishTogether(t *testing.T) {
	const total, grain, seconds = 1 << 24, 256, 2e9
	// Each gives the work in the first x of the loop, from 0 to about 1.
	loads := map[string]func(x float64) float64{
		"even":    func(x float64) float64 { return x },
		"rising":  func(x float64) float64 { return x * x * x },
		"falling": func(x float64) float64 { return 1 - (1-x)*(1-x)*(1-x) },
		"band":    func(x float64) float64 { return x/1000 + min(max(x-0.3, 0), 0.4)/0.4 },
		"ripples": func(x float64) float64 { return x + math.Sin(40*x)/41 },
	}
	gpu := func(speed float64) *player {
		return &player{Hand: Hand{Least: 1 << 14, Most: total}, speed: speed, overhead: 100 * time.Microsecond, first: 100 * time.Millisecond}
	}
	cpu := func(speed float64) *player {
		return &player{Hand: Hand{Least: 16, Most: total, Brief: 2 * time.Millisecond}, speed: speed, overhead: 20 * time.Microsecond}
	}
	for name, load := range loads {
		for _, players := range [][]*player{{gpu(0.5), gpu(0.5)}, {gpu(0.8), gpu(0.2)}, {gpu(0.98), cpu(0.02)}, {gpu(0.3), gpu(0.6), cpu(0.1)}} {
			work := func(n int) float64 { return seconds * load(float64(n)/total) }
			wantCovered(t, play(New(total, grain, true), players, work), total, grain)
			first, last := time.Duration(math.MaxInt64), time.Duration(0)
			for _, p := range players {
				first, last = min(first, p.finishes), max(last, p.finishes)
			}
			if ideal := work(total) + float64(100*time.Millisecond); last-first > last/20 || float64(last) > 1.05*ideal {
				t.Errorf("%s, first speed %v: the devices finish from %v to %v, want %v", name, players[0].speed, first, last, time.Duration(ideal))
			}
		}
	}
}

func TestEveryIterationRunsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		total, grain := 1+random.IntN(1<<random.IntN(16)), 1+random.IntN(1<<random.IntN(9))
		players := make([]*player, 1+random.IntN(4))
		for i := range players {
			players[i] = &player{
				Hand:  Hand{Least: random.IntN(500), Most: 100 + random.IntN(total), Brief: time.Duration(random.IntN(2)) * time.Microsecond},
				speed: 0.01 + random.Float64(), lasts: min(i, 1) * random.IntN(5),
			}
		}
		done := play(New(total, grain, random.IntN(2) == 0), players, func(n int) float64 { return float64(n * n) })
		wantCovered(t, done, total, grain)
	}
}

func TestNothingIsDealtPastTheEnd(t *testing.T) {
	d, a, b := New(1000, 10, false), &Hand{Least: 100, Most: 100}, &Hand{Least: 100, Most: 100}
	d.Join(a)
	d.Join(b)
	d.Deal(a, 0)
	d.Deal(b, 0)
	d.EndAt(100)
	d.Finish(b, 150, time.Second)
	d.Leave(a)
	if p, _ := d.Deal(b, 0); p != (Part{0, 100}) || d.Left() != 0 {
		t.Errorf("got %v with %d left, want only the part that was given back", p, d.Left())
	}
}

func TestASlowHandGoesOnWhenIterationsBecomeCheap(t *testing.T) {
	d, fast, slow := New(1000, 1, true), &Hand{Least: 100, Most: 100}, &Hand{Least: 1, Most: 1, Brief: time.Millisecond}
	d.Join(fast)
	d.Join(slow)
	deal := func(h *Hand) Part {
		t.Helper()
		p, ok := d.Deal(h, time.Second)
		if !ok {
			t.Fatalf("no part for the hand of %d, with %d iterations left", h.Least, d.Left())
		}
		return p
	}
	d.Finish(fast, deal(fast).Hi, time.Millisecond)
	d.Finish(slow, deal(slow).Hi, time.Millisecond)
	costly := deal(slow)
	d.Finish(fast, deal(fast).Hi, time.Microsecond)
	d.Finish(slow, costly.Hi, time.Millisecond)
	deal(fast)
	deal(slow)
}
