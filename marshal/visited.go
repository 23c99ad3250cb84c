package marshal

import "math/bits"

// visited is a set of (shape, address) pairs, at one bit for each. An element's
// number is its address divided by its size, so that an array's elements are
// consecutive bits and neighbouring objects share a page.
type visited struct {
	table []*page // open-addressed, and at most half full; several times faster than a map
	pages int
	last  *page // that a single element was in; its neighbour is often next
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

func (v *visited) reset() { *v = visited{} }

// claim adds count elements at addr to the set, and calls fresh for each run
// [first, end) of them that was not in it.
func (v *visited) claim(shape int32, addr, size uintptr, count int64, fresh func(first, end int64)) {
	if count == 1 {
		if v.claimOne(shape, addr, size) {
			fresh(0, 1)
		}
		return
	}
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

// claimOne adds one element to the set, and reports whether it is new.
func (v *visited) claimOne(shape int32, addr, size uintptr) bool {
	n := addr / size
	key := pageKey{shape, uint32(addr % size / 4), n / pageBits}
	p := v.last
	if p == nil || p.key != key {
		p = v.page(key)
		v.last = p
	}
	word, bit := &p.bits[n%pageBits/64], uint64(1)<<(n%64)
	if *word&bit != 0 {
		return false
	}
	*word |= bit
	p.count++
	return true
}

// page returns the page with a key, adding it if there is none.
func (v *visited) page(key pageKey) *page {
	if 2*v.pages >= len(v.table) {
		v.grow()
	}
	at := v.find(key)
	if *at == nil {
		*at = &page{key: key, skip: key.number + 1}
		v.pages++
	}
	return *at
}

// find returns the place in the table that has, or would get, the page with a key.
func (v *visited) find(key pageKey) **page {
	const golden = 0x9E3779B97F4A7C15
	hash := (uint64(key.number) ^ uint64(key.shape)<<48 ^ uint64(key.phase)<<32) * golden
	for i := int(hash >> (64 - bits.TrailingZeros(uint(len(v.table))))); ; i++ {
		if at := &v.table[i&(len(v.table)-1)]; *at == nil || (*at).key == key {
			return at
		}
	}
}

func (v *visited) grow() {
	old := v.table
	v.table = make([]*page, max(8, 2*len(old)))
	for _, p := range old {
		if p != nil {
			*v.find(p.key) = p
		}
	}
}

// afterFull returns the number of the first page after the full page p that is
// not full. It shortens the paths that it takes, as in a disjoint-set forest,
// which keeps many long, overlapping slices from costing the sum of their lengths.
func (v *visited) afterFull(p *page) uintptr {
	for key := p.key; ; {
		key.number = p.skip
		next := *v.find(key)
		if next == nil || next.count < pageBits {
			return key.number
		}
		p.skip, p = next.skip, next
	}
}
