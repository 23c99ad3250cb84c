package bsp

import (
	"fmt"
	"reflect"
	"slices"
)

// A port is something that all ranks have made, and that each can reach on the others.
type port struct {
	reset func() // is called when a Sync starts to deliver, if it is set
	put   func(from int, r record) error
	get   func(r record) ([]byte, error)
}

// open adds the port of a Shared or a Mailbox, and returns its number.
func (p *Process) open(owner any, added port) int {
	p.ports, p.layout = append(p.ports, added), p.layout.with(reflect.TypeOf(owner))
	return len(p.ports) - 1
}

// A wish is a get that waits for its answer.
type wish struct {
	rank  int
	grant func(data []byte) error
}

// Sync waits for all ranks to call it, and delivers what they have put, asked for and sent since the last.
// Gets see the slices as they were before any put. Puts are made in the order of the ranks, then of the calls.
func (p *Process) Sync() { p.superstep(syncing, 0, nil) }

// AllReduce is a Sync that also combines a value from each rank. Every rank gets
// combine(…combine(v₀, v₁)…, vₙ), so the bits depend only on the values.
func AllReduce[T any](p *Process, value T, combine func(T, T) T) (total T) {
	data, err := encode([]T{value})
	p.check(blame(p.Rank(), err))
	for rank := range p.Size() {
		p.outbox.add(rank, record{verb: giving, data: data})
	}
	// The name of an instance has the whole path of T, and tells local types of one name apart.
	p.superstep(reducing, digest(0).with(reflect.TypeFor[Message[T]]()), func(from int, data []byte) error {
		term := make([]T, 1)
		if err := decode(term, data); err != nil {
			return err
		}
		if from == 0 {
			total = term[0]
		} else {
			total = combine(total, term[0])
		}
		return nil
	})
	return total
}

func (p *Process) superstep(intent intent, value digest, take func(from int, data []byte) error) {
	in := p.meet(intent, value)
	for _, port := range p.ports {
		if port.reset != nil {
			port.reset()
		}
	}
	p.each(in, getting, func(from int, r record) error {
		data, err := p.ports[r.port].get(r)
		p.outbox.add(from, record{verb: giving, data: data})
		return err
	})
	p.each(in, putting, func(from int, r record) error { return p.ports[r.port].put(from, r) })
	p.each(in, giving, func(from int, r record) error { return take(from, r.data) })
	if slices.ContainsFunc(in, func(packet []byte) bool { return headerOf(packet).gets }) {
		p.collectAnswers()
	}
	p.steps++
}

// each handles the records with one verb. An error is their sender's.
func (p *Process) each(in [][]byte, verb verb, handle func(from int, r record) error) {
	for from, packet := range in {
		for r := range records(packet) {
			if r.verb == verb {
				p.check(blame(from, handle(from, r)))
			}
		}
	}
}

// collectAnswers grants the wishes in the order in which they were made.
func (p *Process) collectAnswers() {
	answers := make([][][]byte, p.Size())
	p.each(p.outbox.flush(header{}, p.exchange), giving, func(from int, r record) error {
		answers[from] = append(answers[from], r.data)
		return nil
	})
	for _, w := range p.awaited {
		p.check(blame(p.Rank(), w.grant(answers[w.rank][0])))
		answers[w.rank] = answers[w.rank][1:]
	}
	p.awaited = nil
}

// meet exchanges the packets, and ends the job unless all ranks have come for the same.
func (p *Process) meet(intent intent, value digest) [][]byte {
	in := p.outbox.flush(header{intent, p.layout, value, len(p.awaited) > 0}, p.exchange)
	purpose := func(rank int) header {
		h := headerOf(in[rank])
		h.gets = false
		return h
	}
	// If most agree, this vote finds one of them, so that the odd one is blamed.
	usual, lead := 0, 0
	for rank := range in {
		if lead == 0 {
			usual = rank
		}
		if lead--; purpose(rank) == purpose(usual) {
			lead += 2
		}
	}
	for rank := range in {
		if odd, others := purpose(rank), purpose(usual); odd != others {
			p.check(fmt.Errorf("after %d supersteps, %s", p.steps, disagreement(rank, usual, odd, others)))
		}
	}
	return in
}

func disagreement(rank, usual int, odd, others header) string {
	did := [...]string{syncing: "called Sync", reducing: "called AllReduce", returning: "returned"}
	switch {
	case odd.intent != others.intent:
		return fmt.Sprintf("rank %d %s, but rank %d %s; all must make the same calls", rank, did[odd.intent], usual, did[others.intent])
	case odd.value != others.value:
		return fmt.Sprintf("rank %d called AllReduce with another type than rank %d", rank, usual)
	}
	return fmt.Sprintf("rank %d has other slices or mailboxes than rank %d; all must call Register and NewMailbox in the same order", rank, usual)
}
