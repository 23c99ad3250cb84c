package passes

import (
	"cmp"

	"github.com/gokernel/gokernel/ir"
)

// loadShifted loads a run at any address, and nothing beside it.
func (m move) loadShifted() values {
	switch size := m.word.Size(); {
	case m.typ.Size() == size:
		return m.looseWords(m.start, m.lead(), m.bytes())
	case m.bytes() == size:
		return pack(m.Builder, m.elementsAt(m.start, m.run), m.word)
	}
	return m.loadNarrow()
}

func (m move) constant(n int64) *ir.Value { return m.Func.Const(ir.I32, n) }

func (m move) beyond(p, bytes *ir.Value) *ir.Value {
	return m.Emit(ir.Offset, ir.Ptr, p, m.Resize(bytes, ir.I64, false))
}

// looseWords loads the words of the run that start at p, lead bytes before a whole chunk. Wherever that is, the
// run has all but one of its vectors' worth in whole vectors, which are shifted into place. The other words lie at the two ends.
func (m move) looseWords(p, lead *ir.Value, bytes int64) (words values) {
	size, inner := m.word.Size(), m.bytes()-vectorBytes
	if inner <= 0 {
		for at := int64(0); at < bytes; at += size {
			words = append(words, m.Emit(ir.Load, m.word, m.Offset(p, at)))
		}
		return words
	}
	choose := func(cond, yes, no *ir.Value) *ir.Value { // a word that is nil is never the one needed
		if yes == nil || no == nil {
			return cmp.Or(yes, no)
		}
		return m.Op(ir.Select, cond, yes, no)
	}
	words = append(m.wordsAt(m.beyond(p, lead), inner), make(values, (bytes-inner)/size)...)
	for by := size; by < vectorBytes; by *= 2 {
		shifts := m.Op(ir.Ne, m.Op(ir.And, lead, m.constant(by)), m.constant(0))
		shifted := append(make(values, by/size), words...)
		for k := range words {
			words[k] = choose(shifts, shifted[k], words[k])
		}
	}
	for at := int64(0); inner+at < bytes; at += size {
		leads := m.Op(ir.LtU, m.constant(at), lead)
		end := m.Emit(ir.Load, m.word, m.Offset(m.beyond(p, m.Op(ir.Select, leads, m.constant(0), m.constant(inner))), at))
		head, tail := &words[at/size], &words[(inner+at)/size]
		*head, *tail = choose(leads, end, *head), choose(leads, *tail, end)
	}
	return words
}

// loadNarrow is for elements that share words. The run holds all but one of its words' worth in whole words. The
// elements after those and the ones before them make up a seam, which closes a ring. Turning that puts the first element first.
func (m move) loadNarrow() (words values) {
	size, lead := m.word.Size(), m.lead()
	before := m.Op(ir.And, lead, m.constant(size-1)) // the bytes before the first whole word
	var ends values
	for at := -size; at < 0; at += m.typ.Size() {
		offset := m.Op(ir.And, m.Op(ir.Add, before, m.constant(at)), m.constant(m.bytes()-1)) // a run is a power of two
		ends = append(ends, m.Emit(ir.Load, m.typ, m.beyond(m.start, offset)))
	}
	seam := pack(m.Builder, ends, m.word)[0]
	shift := m.Resize(m.Op(ir.Mul, m.Op(ir.Sub, m.constant(size), before), m.constant(ir.I8.Bits())), ir.I64, false)
	low := seam
	for _, high := range append(m.looseWords(m.beyond(m.start, before), m.Op(ir.Sub, lead, before), m.bytes()-size), seam) {
		pair := pack(m.Builder, values{low, high}, ir.I64)[0]
		words, low = append(words, m.Resize(m.Op(ir.ShrU, pair, shift), m.word, false)), high
	}
	return words
}
