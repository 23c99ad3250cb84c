package marshal

import (
	"cmp"
	"math/bits"
	"runtime"
	"slices"
	"unsafe"
)

const (
	digits    = 1 << 12
	reachSize = int(unsafe.Sizeof(reach{}))
)

// A run is a stretch of the reaches that one goroutine handles in each pass of the sort.
type run struct {
	lo, hi      int
	least, most uintptr // of its addresses
	someBits    uintptr // that any of them has
	unordered   bool
	next        [digits]int // for each digit, where its next reach goes
}

// sortReaches orders the reaches by address. Many get a radix sort, on only those bits in which the addresses may differ.
func (m *Image) sortReaches() {
	n := len(m.reaches)
	if n < digits/8 {
		slices.SortFunc(m.reaches, func(a, b reach) int { return cmp.Compare(a.addr(), b.addr()) })
		return
	}
	m.runs = resize(m.runs, max(1, min(n*reachSize/shareSize, runtime.GOMAXPROCS(0))))
	eachRun := func(f func(*run)) {
		Share(len(m.runs), n*reachSize, func(first, end int) {
			for i := first; i < end; i++ {
				f(&m.runs[i])
			}
		})
	}
	for i := range m.runs {
		m.runs[i].lo, m.runs[i].hi = i*n/len(m.runs), (i+1)*n/len(m.runs)
	}
	eachRun(func(r *run) { r.survey(m.reaches[max(r.lo-1, 0):r.hi]) })
	least, most, someBits, unordered := ^uintptr(0), uintptr(0), uintptr(0), false
	for i := range m.runs {
		r := &m.runs[i]
		least, most, someBits, unordered = min(least, r.least), max(most, r.most), someBits|r.someBits, unordered || r.unordered
	}
	if !unordered {
		return
	}

	from, to := m.reaches, resize(m.spareReaches, n)
	for shift := bits.TrailingZeros(uint(someBits)); shift < bits.Len(uint(most-least)); shift += bits.Len(digits - 1) {
		eachRun(func(r *run) { r.count(from[r.lo:r.hi], least, shift) })
		if m.startDigits(); m.oneDigit(from[0].digit(least, shift)) {
			continue
		}
		eachRun(func(r *run) { r.deal(to, from[r.lo:r.hi], least, shift) })
		from, to = to, from
	}
	m.reaches, m.spareReaches = from, to
}

func (r reach) digit(least uintptr, shift int) uintptr {
	return (r.addr() - least) >> (shift & 63) % digits
}

func (r *run) survey(reaches []reach) {
	least, most, someBits, unordered := reaches[0].addr(), reaches[0].addr(), uintptr(0), false
	for _, x := range reaches {
		unordered = unordered || x.addr() < most
		least, most, someBits = min(least, x.addr()), max(most, x.addr()), someBits|x.addr()
	}
	r.least, r.most, r.someBits, r.unordered = least, most, someBits, unordered
}

func (r *run) count(reaches []reach, least uintptr, shift int) {
	clear(r.next[:])
	for _, x := range reaches {
		r.next[x.digit(least, shift)]++
	}
}

// startDigits turns the runs' counts into positions.
func (m *Image) startDigits() {
	sum := 0
	for digit := range digits {
		for i := range m.runs {
			next := &m.runs[i].next[digit]
			*next, sum = sum, sum+*next
		}
	}
}

// oneDigit reports whether all the reaches have this one, as they may between addresses that are far apart.
func (m *Image) oneDigit(digit uintptr) bool {
	starts := &m.runs[0].next
	return starts[digit] == 0 && (digit+1 == digits || starts[digit+1] == len(m.reaches))
}

func (r *run) deal(to, reaches []reach, least uintptr, shift int) {
	for _, x := range reaches {
		at := &r.next[x.digit(least, shift)]
		to[*at] = x
		*at++
	}
}
