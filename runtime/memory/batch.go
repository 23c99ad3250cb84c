package memory

import (
	"iter"

	"github.com/gokernel/gokernel/marshal"
)

// A piece is one span of a transfer.
type piece struct {
	*replica
	span
}

func (p piece) start() uint64 { return uint64(p.addr(p.Lo)) }
func (p piece) end() uint64   { return uint64(p.addr(p.Hi)) }
func (p piece) large() bool   { return marshal.Large(length(p.span)) }

// A batch is what one call of the driver copies: a large piece, or small ones in one allocation.
type batch []piece

// maxBuffer bounds a device's buffer, and is long enough for a driver to near its full speed.
const maxBuffer = 64 << 20

// pieces cuts transfers up so that each piece fits the buffer, unless it does without.
func pieces(transfers []transfer, unbuffered func(piece) bool) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for _, x := range transfers {
			for _, rest := range x.spans {
				for rest.Lo < rest.Hi {
					next := piece{x.replica, rest}
					if length(rest) > maxBuffer && !unbuffered(next) {
						next.Hi = next.Lo + maxBuffer
					}
					if rest.Lo = next.Hi; !yield(next) {
						return
					}
				}
			}
		}
	}
}

// batches groups pieces, where each may join the one before.
func batches(pieces iter.Seq[piece], mayJoin func(prev, next piece) bool) iter.Seq[batch] {
	joins := func(b batch, next piece) bool {
		first, prev := b[0], b[len(b)-1]
		return next.allocation == first.allocation && !first.large() && !next.large() &&
			next.start() >= prev.end() && next.end()-first.start() <= sharedSize && mayJoin(prev, next)
	}
	return func(yield func(batch) bool) {
		var b batch
		for next := range pieces {
			if len(b) > 0 && !joins(b, next) {
				if !yield(b) {
					return
				}
				b = b[:0]
			}
			b = append(b, next)
		}
		if len(b) > 0 {
			yield(b)
		}
	}
}

// buffer returns memory for the batch to travel through.
func (b batch) buffer() []byte {
	return resized(&b[0].device().buffer, int64(b[len(b)-1].end()-b[0].start()))
}

// part returns the place of a piece in that buffer.
func (b batch) part(buffer []byte, p piece) []byte {
	return buffer[p.start()-b[0].start() : p.end()-b[0].start()]
}
