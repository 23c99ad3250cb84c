package memory

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gokernel/gokernel/marshal"
)

// A transfer is spans to copy between a replica and the host.
type transfer struct {
	*replica
	spans spanSet
}

// A piece is one span of a transfer.
type piece struct {
	*replica
	span
}

func (p piece) start() uint64 { return p.addr() + uint64(p.Lo) }
func (p piece) end() uint64   { return p.addr() + uint64(p.Hi) }
func (p piece) host() []byte  { return p.segment.bytes(p.span) }
func (p piece) direct() bool  { return marshal.Direct(p.Hi - p.Lo) }

// maxGap is the most unwanted bytes that are copied to save a call of the driver.
const maxGap = 1024

// fetch brings the sections up to date on the host. Devices that have dirty parts of them must be locked.
func fetch(sections []section, count *traffic) error {
	var transfers []transfer
	for _, s := range sections {
		for _, r := range s.replicas {
			if spans := s.spans.intersect(r.dirty); len(spans) > 0 {
				transfers = append(transfers, transfer{r, spans})
			}
		}
	}
	return download(transfers, count)
}

// download copies dirty spans to the host, which makes them clean. After an error they are all still dirty.
func download(transfers []transfer, count *traffic) error {
	nearby := func(prev, next piece) bool { return next.start()-prev.end() <= maxGap }
	for batch := range batches(transfers, nearby) {
		first := batch[0]
		from, buffer := link{first.device(), count}, bufferFor(batch)
		if err := from.Read(buffer, first.start()); err != nil {
			return fmt.Errorf("fetching kept values: %w", err)
		}
		if first.direct() {
			continue
		}
		for _, p := range batch {
			marshal.Copy(p.host(), buffer[p.start()-first.start():p.end()-first.start()])
		}
	}
	for _, x := range transfers {
		x.dirty.remove(x.spans)
	}
	return nil
}

// upload copies spans that are up to date on the host to their replicas, which makes them valid.
func upload(transfers []transfer, count *traffic) error {
	bridged := make([]transfer, len(transfers))
	for i, x := range transfers {
		bridged[i] = transfer{x.replica, x.bridged()}
	}
	onlyPaddingBetween := func(prev, next piece) bool { return next.Lo == 0 && next.start()-prev.end() == next.padding }
	for batch := range batches(bridged, onlyPaddingBetween) {
		first := batch[0]
		to, buffer := link{first.device(), count}, bufferFor(batch)
		if !first.direct() {
			for _, p := range batch {
				marshal.Copy(buffer[p.start()-first.start():], p.host())
			}
		}
		if err := to.Write(first.start(), buffer); err != nil {
			return fmt.Errorf("sending kept values: %w", err)
		}
	}
	for _, x := range transfers {
		x.valid.add(x.spans)
	}
	return nil
}

// bridged returns the spans with their short gaps filled, where no dirty byte would be overwritten.
func (x transfer) bridged() (spans spanSet) {
	for i, s := range x.spans {
		if i > 0 {
			gap := span{Lo: x.spans[i-1].Hi, Hi: s.Lo}
			if gap.Hi-gap.Lo <= maxGap && len(spanSet{gap}.intersect(x.dirty)) == 0 {
				s.Lo = gap.Lo
			}
		}
		spans.extend(s)
	}
	return spans
}

// batches groups pieces for one call of the driver each: a large piece, or
// small ones in one allocation of which each may join the one before.
func batches(transfers []transfer, mayJoin func(prev, next piece) bool) iter.Seq[[]piece] {
	joins := func(batch []piece, next piece) bool {
		first, prev := batch[0], batch[len(batch)-1]
		return next.allocation == first.allocation && !first.direct() && !next.direct() &&
			next.end()-first.start() <= sharedSize && mayJoin(prev, next)
	}
	return func(yield func([]piece) bool) {
		var batch []piece
		for _, x := range transfers {
			for _, s := range x.spans {
				next := piece{x.replica, s}
				if len(batch) > 0 && !joins(batch, next) {
					if !yield(batch) {
						return
					}
					batch = batch[:0]
				}
				batch = append(batch, next)
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}

// bufferFor returns the host memory that the driver copies a batch from or to.
func bufferFor(batch []piece) []byte {
	first := batch[0]
	if first.direct() {
		return first.host()
	}
	d, size := first.device(), int(batch[len(batch)-1].end()-first.start())
	d.buffer = slices.Grow(d.buffer[:0], size)
	return d.buffer[:size]
}
