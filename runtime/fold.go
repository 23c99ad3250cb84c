package runtime

import (
	"bytes"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

const batchTiles = 1 << 20

// tilesPerBatch bounds the partial results, and the elements of filters, that are on a
// device at once. It is a power of two, so that a batch is a subtree.
func (o *offload) tilesPerBatch() int {
	tiles := batchTiles
	for tiles > 1 && !o.spoolsFit(tiles) {
		tiles /= 2
	}
	return tiles
}

// reduce launches a loop with accumulations, and lists its results for the loop's work.
func (o *offload) reduce() (*report, error) {
	end, r, err := o.sumTerms()
	batch := o.tilesPerBatch() * tileOf(&o.plan.General)
	for first := 0; first < end && r == nil && err == nil; first += batch {
		r, err = o.reduceBatch(first, min(first+batch, end))
	}
	return r, err
}

func (o *offload) reduceBatch(first, end int) (*report, error) {
	tile := tileOf(&o.plan.General)
	tiles := partials{o.partials, ceilDiv(end-first, tile)}
	if o.fitsMailbox(tiles.count) {
		tiles.addr = o.device.mailbox.results()
	}
	err := o.split(first, end, tile, func(k *plan.Kernel, lo, hi int) error {
		out := o.after(partials{tiles.addr, (lo - first) / tile})
		if lo < o.pass.end {
			return o.launchOnePass(out)
		}
		return o.launch(k, o.shaper.Tiles(k, ceilDiv(hi-lo, tile)), launch{lo: lo, hi: hi, walk: 1, out: out})
	})
	if err != nil {
		return nil, err
	}
	r, results, err := o.fold(tiles)
	if r != nil && (r.discards() || o.doubts(r) || o.plan.Fold.Speculates) {
		return r, nil // it is all done again
	}
	if r != nil {
		// The accumulators end with the tile that failed.
		tiles.count = (r.iteration-first)/tile + 1
		var again *report
		if again, results, err = o.fold(tiles); again != nil && again.discards() {
			return again, nil
		}
	}
	if err == nil && o.pass.end > 0 {
		err = o.finishOnePass()
	} else if err == nil {
		err = o.countSpooled(tiles.count, first == 0 && (r != nil || end == o.iterations))
	}
	if err != nil {
		return nil, err
	}
	o.expectPartials(bytes.Clone(results)) // the next batch reuses the mailbox
	return r, nil
}

func (o *offload) expectPartials(results []byte) {
	size := int(o.partialSize())
	if size == 0 {
		return
	}
	dst := o.work.expect(len(results) / size)
	for at := 0; at < len(results); at += size {
		o.results = append(o.results, marshal.Result{Dst: unsafe.Add(dst, at), Shape: o.plan.Partial, Bytes: results[at:][:size]})
	}
}

// partials are partial results that lie side by side on the device.
type partials struct {
	addr  driver.Addr
	count int
}

// fold combines partial results until they are so few that reading them is
// cheaper than another launch, and reads them. It leaves the first level intact.
func (o *offload) fold(level partials) (*report, []byte, error) {
	k, mailbox := &o.plan.Fold, &o.device.mailbox
	for level.addr != mailbox.results() {
		next := partials{o.after(level), ceilDiv(level.count, tileOf(k))}
		if o.fitsMailbox(next.count) {
			next.addr = mailbox.results()
		}
		if err := o.launch(k, o.shaper.Tiles(k, next.count), launch{hi: level.count, walk: 1, in: level.addr, out: next.addr}); err != nil {
			return nil, nil, err
		}
		level = next
	}
	return mailbox.collect(int64(level.count)*o.partialSize(), o.plan.Sites)
}

// partialsBytes is the memory for all the levels of a batch that do not fit in the mailbox.
func (o *offload) partialsBytes() (total int64) {
	count := min(ceilDiv(o.iterations, tileOf(&o.plan.General)), o.tilesPerBatch())
	for ; !o.fitsMailbox(count); count = ceilDiv(count, tileOf(&o.plan.Fold)) {
		total += int64(count) * o.partialSize()
	}
	return total
}

func (o *offload) fitsMailbox(count int) bool {
	return count == 1 || int64(count)*o.partialSize() <= resultsBytes
}

func (o *offload) after(p partials) driver.Addr {
	return p.addr + driver.Addr(int64(p.count)*o.partialSize())
}

func (o *offload) partialSize() int64 { return o.plan.Shapes[o.plan.Partial].Size }

// tileOf is the iterations, or partial results, that one group combines.
func tileOf(k *plan.Kernel) int {
	if k.Team {
		return 1
	}
	return k.Lanes * k.Run
}
