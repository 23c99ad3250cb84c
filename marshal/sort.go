package marshal

import (
	"cmp"
	"math/bits"
	"slices"
)

// sortReaches orders the reaches by address.
func (m *Image) sortReaches() {
	const digits = 1 << 12

	if len(m.reaches) < digits/8 {
		slices.SortFunc(m.reaches, func(a, b reach) int { return cmp.Compare(a.addr(), b.addr()) })
		return
	}
	least, ordered := m.reaches[0].addr(), true
	for i, r := range m.reaches[1:] {
		least, ordered = min(least, r.addr()), ordered && m.reaches[i].addr() <= r.addr()
	}
	if ordered {
		return
	}
	var varying uintptr
	for _, r := range m.reaches {
		varying |= r.addr() - least
	}

	// A radix sort, on only those bits in which the addresses differ.
	from, to := m.reaches, resize(m.spareReaches, len(m.reaches))
	next := new([digits]int)
	for varying != 0 {
		shift := bits.TrailingZeros(uint(varying)) % bits.UintSize
		varying &^= (digits - 1) << shift
		clear(next[:])
		for _, r := range from {
			next[(r.addr()-least)>>shift%digits]++
		}
		var sum int
		for digit, count := range next {
			next[digit], sum = sum, sum+count
		}
		for _, r := range from {
			at := &next[(r.addr()-least)>>shift%digits]
			to[*at] = r
			*at++
		}
		from, to = to, from
	}
	m.reaches, m.spareReaches = from, to
}
