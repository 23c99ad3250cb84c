package marshal

import "math/bits"

// visited is a set of (shape, address) pairs, at one bit for each. An element's
// number is its address divided by its size, so that an array's elements are
// consecutive bits and neighbouring objects share a page.
type visited struct {
	pages  map[pageKey]*page
	recent []*page // for each shape, the page last used
}

const pageBits = 4096

type pageKey struct {
	shape  int32
	phase  uint32 // the elements' addresses modulo their size, in units of four bytes
	number uintptr
}

type page struct {
	key   pageKey
	count int     // of the bits that are set
	skip  uintptr // if the page is full: a page number up to which all pages are
	bits  [pageBits / 64]uint64
}

func (v *visited) init(shapes int) { v.recent = resize(v.recent, shapes) }

func (v *visited) reset() {
	clear(v.recent)
	v.pages = nil
}

// claim adds count elements at addr to the set, and calls fresh for each run
// [first, end) of them that was not in it.
func (v *visited) claim(shape int32, addr, size uintptr, count int64, fresh func(first, end int64)) {
	start := addr / size
	key := pageKey{shape: shape, phase: uint32(addr % size / 4)}
	var run Span
	for n, end := start, start+uintptr(count); n < end; {
		key.number = n / pageBits
		p := v.page(key)
		if p.count == pageBits {
			n = v.afterFull(p) * pageBits
			continue
		}
		width := min(64-n%64, end-n)
		word := &p.bits[n%pageBits/64]
		added := ^uint64(0) >> (64 - width) &^ (*word >> (n % 64))
		*word |= added << (n % 64)
		p.count += bits.OnesCount64(added)
		for ; added != 0; added &= added + added&-added { // clears the lowest run of ones
			zeros := bits.TrailingZeros64(added)
			first := int64(n-start) + int64(zeros)
			if first != run.Hi {
				if run.Lo < run.Hi {
					fresh(run.Lo, run.Hi)
				}
				run.Lo = first
			}
			run.Hi = first + int64(bits.TrailingZeros64(^(added >> zeros)))
		}
		n += width
	}
	if run.Lo < run.Hi {
		fresh(run.Lo, run.Hi)
	}
}

func (v *visited) page(key pageKey) *page {
	p := v.recent[key.shape]
	if p != nil && p.key == key {
		return p
	}
	if p = v.pages[key]; p == nil {
		if v.pages == nil {
			v.pages = make(map[pageKey]*page)
		}
		p = &page{key: key, skip: key.number + 1}
		v.pages[key] = p
	}
	v.recent[key.shape] = p
	return p
}

// afterFull returns the number of the first page after the full page p that is
// not full. It shortens the paths that it takes, as in a disjoint-set forest,
// which keeps many long, overlapping slices from costing the sum of their lengths.
func (v *visited) afterFull(p *page) uintptr {
	for key := p.key; ; {
		key.number = p.skip
		next := v.pages[key]
		if next == nil || next.count < pageBits {
			return key.number
		}
		p.skip, p = next.skip, next
	}
}
