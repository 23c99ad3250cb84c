package memory

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/gokernel/gokernel/marshal"
)

// A linkState says what a word of a replica has in place of the host's bytes. Its value is in the record.
type linkState uint8

const (
	noLink     linkState = iota
	looseLink            // kernels have so far cared only whether it is 0
	numberLink           // each loop has its own value for it
	exactLink
)

// wordAt returns the index in links of the word that has an offset.
func (r *replica) wordAt(offset int64) int64 { return (offset + r.segment.start()%wordSize) / wordSize }

// unlinked yields the parts of a span that are not links.
func (r *replica) unlinked(s span) iter.Seq[span] {
	return func(yield func(span) bool) {
		phase := r.segment.start() % wordSize
		for word := r.wordAt(s.Lo); word*wordSize-phase < s.Hi; word++ {
			if r.links[word] == noLink {
				continue
			}
			at := word*wordSize - phase
			if s.Lo < at && !yield(span{Lo: s.Lo, Hi: at}) {
				return
			}
			s.Lo = at + wordSize
		}
		if s.Lo < s.Hi {
			yield(s)
		}
	}
}

// unlink forgets the links in some spans, since the host may have changed them.
func (r *replica) unlink(spans spanSet) {
	if r.links == nil {
		return
	}
	for _, s := range spans {
		states := r.links[r.wordAt(s.Lo) : r.wordAt(s.Hi-1)+1]
		if slices.ContainsFunc(states, func(state linkState) bool { return state != noLink }) {
			clear(states)
			r.generation++
		}
	}
}

// link puts an image's links in the records of its replicas, and on the device where
// that has the words already. It returns those that other loops may number differently.
func (p *placer) link(image *marshal.Image, spots []spot) (numbers []word, err error) {
	var changed []word
	image.Links(func(l marshal.Link) {
		s := spots[l.Block]
		w := word{s.on(p.device), s.offsetOf(extentOf(&image.Blocks()[l.Block]).start()) + l.Offset, l.Value}
		state := linkStates[l.Sort]
		if state == numberLink {
			numbers = append(numbers, w)
		}
		if w.set(state) && w.valid.meets(span{Lo: w.at, Hi: w.at + wordSize}) {
			changed = append(changed, w)
		}
	})
	for i := range changed {
		changed[i].value = changed[i].recorded() // a word may have been set loosely first
	}
	return numbers, p.store(changed, nil)
}

var linkStates = [...]linkState{marshal.Loose: looseLink, marshal.Exact: exactLink, marshal.Numbered: numberLink}

func (w word) recorded() uint64 { return binary.LittleEndian.Uint64(w.record.bytes[w.at:]) }

// set makes the record's word a link that will do for w, and reports whether the device's has to change.
func (w word) set(state linkState) bool {
	if w.links == nil {
		w.startRecord()
		w.links = make([]linkState, w.wordAt(w.segment.size)+1)
		note(&w.segment.table.liveKinds, w.segment.kinds)
	}
	was := &w.links[w.wordAt(w.at)]
	switch have := w.recorded(); {
	case *was == noLink:
	case (have == 0) != (w.value == 0):
		w.generation++
	case have == w.value || state == looseLink:
		*was = max(*was, state)
		return false
	case *was == numberLink && state == numberLink:
		w.numbering++
	case *was != looseLink:
		w.generation++
	}
	*was = state
	binary.LittleEndian.PutUint64(w.record.bytes[w.at:], w.value)
	return true
}
