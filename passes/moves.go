package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A move takes one run of a stream between memory and the stage.
type move struct {
	hook
	stream
	start *ir.Value // of the run in memory
	chunk int64     // the bytes that it moves at once: a vector, or all of a short run
	word  ir.Type   // what a chunk is made of
}

// streamElement is the address of an iteration's element, less the stream's offset.
func (u *unit) streamElement(b *ir.Builder, s stream, iteration *ir.Value) *ir.Value {
	array := b.EmitAux(ir.Input, ir.Ptr, u.source(plan.InputValue, s.input))
	array.Name = u.inputs[s.input].name
	if u.loop.Axes[0].Start == nil {
		iteration = b.Op(ir.Add, iteration, u.launchParam(b, plan.AxisStart, 0))
	}
	return element(b, array, iteration, s.typ.Size())
}

// moves are the loads, or the stores, of the run that starts at iteration first.
func (h hook) moves(first *ir.Value, write bool) (moves []move) {
	for _, s := range h.streams {
		if size := s.typ.Size(); s.write == write {
			chunk := min(int64(h.run)*size, vectorBytes)
			start := h.Offset(h.streamElement(h.Builder, s, first), s.offset)
			moves = append(moves, move{h, s, start, chunk, ir.IntOfSize(max(size, min(chunk, ir.I32.Size())))})
		}
	}
	return moves
}

// byAlignment emits code for moves that start on whole chunks and, unless the host sees to that, code for others.
func (h hook) byAlignment(moves []move, aligned, misaligned func(i int, m move)) {
	all := func(emit func(int, move)) func() {
		return func() {
			for i, m := range moves {
				emit(i, m)
			}
		}
	}
	if !h.eager {
		all(aligned)()
		return
	}
	zero := h.Func.Const(ir.I32, 0)
	bits := zero
	for _, m := range moves {
		bits = h.Op(ir.Or, bits, m.lead())
	}
	h.either(h.Op(ir.Eq, bits, zero), all(aligned), all(misaligned))
}

// loadStreams unpacks narrow elements last, so that they wait for memory in few registers.
func (h hook) loadStreams(first, stage *ir.Value) {
	moves := h.moves(first, false)
	held := make([]location, len(moves))
	for i, m := range moves {
		held[i] = behind(h.Builder, h.local("element", m.bytes()))
	}
	hold := func(load func(move) values) func(int, move) {
		return func(i int, m move) {
			for k, word := range load(m) {
				held[i].store(h.Builder, field{int64(k) * m.word.Size(), m.word}, word)
			}
		}
	}
	h.byAlignment(moves, hold(move.loadChunks), hold(move.loadShifted))
	for i, m := range moves {
		for at := int64(0); at < m.bytes(); at += m.word.Size() {
			for k, v := range unpack(h.Builder, held[i].load(h.Builder, field{at, m.word}), m.typ) {
				h.Emit(ir.Store, ir.Void, h.Offset(stage, m.stage+at+int64(k)*m.typ.Size()), v)
			}
		}
	}
}

func (h hook) storeStreams(first, stage *ir.Value) {
	waiting := func(m move) values { return m.elementsAt(h.Offset(stage, m.stage), h.run) }
	h.byAlignment(h.moves(first, true), func(_ int, m move) { m.storeChunks(waiting(m)) }, func(_ int, m move) {
		for k, v := range waiting(m) {
			h.Emit(ir.Store, ir.Void, h.Offset(m.start, int64(k)*m.typ.Size()), v)
		}
	})
}

func (m move) bytes() int64 { return int64(m.run) * m.typ.Size() }

// lead is the bytes from the start of the run to the first whole chunk.
func (m move) lead() *ir.Value {
	address := m.Resize(m.Emit(ir.Bitcast, ir.I64, m.start), ir.I32, false)
	return m.Op(ir.And, m.Op(ir.Sub, m.Func.Const(ir.I32, 0), address), m.Func.Const(ir.I32, m.chunk-1))
}

func (m move) elementsAt(p *ir.Value, n int) (elements values) {
	for k := range int64(n) {
		elements = append(elements, m.Emit(ir.Load, m.typ, m.Offset(p, k*m.typ.Size())))
	}
	return elements
}

func (m move) loadChunks() values { return m.wordsAt(m.start, m.bytes()) }

// wordsAt loads whole chunks.
func (m move) wordsAt(p *ir.Value, bytes int64) (words values) {
	for at := int64(0); at < bytes; {
		if m.chunk == vectorBytes {
			words = append(words, loadVector(m.Builder, m.Offset(p, at), m.word)...)
		} else {
			words = append(words, m.Emit(ir.Load, m.word, m.Offset(p, at)))
		}
		at = int64(len(words)) * m.word.Size()
	}
	return words
}

func (m move) storeChunks(elements values) {
	perStore := 1
	if m.chunk == vectorBytes {
		perStore = int(vectorBytes / m.word.Size())
	}
	var at int64
	for words := range slices.Chunk(pack(m.Builder, elements, m.word), perStore) {
		if p := m.Offset(m.start, at); perStore == 1 {
			m.Emit(ir.Store, ir.Void, p, words[0])
		} else {
			m.Emit(ir.StoreVec, ir.Void, append(values{p}, words...)...)
		}
		at += int64(perStore) * m.word.Size()
	}
}
