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
	noLink    linkState = iota
	looseLink           // kernels have so far cared only whether it is 0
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

// link puts an image's links in the records of its replicas, and has those that are new sent again.
func (p *placer) link(image *marshal.Image, spots []spot) (err error) {
	changed := map[*replica]*span{}
	var latest *replica
	var stale *span
	image.Links(func(l marshal.Link) {
		s := spots[l.Block]
		r, at := s.on(p.device), s.offsetOf(extentOf(&image.Blocks()[l.Block]).start())+l.Offset
		if err != nil || r.hasLink(at, l) {
			return
		}
		word := span{Lo: at, Hi: at + wordSize}
		if r != latest {
			if latest, stale = r, changed[r]; stale == nil {
				stale = new(word)
				changed[r] = stale
				// Results are found by comparing with the record, so they come back before it changes.
				if err = download([]transfer{{r, slices.Clone(r.dirty)}}, p.traffic); err != nil {
					return
				}
			}
		}
		*stale = hull(*stale, word)
		r.setLink(at, l)
	})
	for r, stale := range changed {
		r.valid.remove(spanSet{*stale}.minus(r.dirty))
	}
	return err
}

// hasLink reports whether the word at an offset will do for l, in which case it now counts as l.
func (r *replica) hasLink(at int64, l marshal.Link) bool {
	if r.links == nil || r.links[r.wordAt(at)] == noLink {
		return false
	}
	have := binary.LittleEndian.Uint64(r.record.bytes[at:])
	if l.Loose {
		return (have == 0) == (l.Value == 0)
	}
	if have == l.Value {
		r.links[r.wordAt(at)] = exactLink
	}
	return have == l.Value
}

func (r *replica) setLink(at int64, l marshal.Link) {
	if r.links == nil {
		r.startRecord()
		r.links = make([]linkState, r.wordAt(r.segment.size)+1)
		note(&r.segment.table.liveKinds, r.segment.kinds)
	}
	state, word := &r.links[r.wordAt(at)], r.record.bytes[at:]
	if *state == exactLink || *state == looseLink && (binary.LittleEndian.Uint64(word) == 0) != (l.Value == 0) {
		r.generation++ // other views rely on the old value
	}
	binary.LittleEndian.PutUint64(word, l.Value)
	if *state = exactLink; l.Loose {
		*state = looseLink
	}
}
