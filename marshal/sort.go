package marshal

import (
	"cmp"
	"math/bits"
	"slices"
)

// A key stands for a reach while sorting. It is smaller, and moves without write barriers.
type key struct {
	addr  uintptr
	reach int32
}

func compareKeys(a, b key) int { return cmp.Compare(a.addr, b.addr) }

// sortReaches returns a key for each reach, ordered by address.
func (m *Image) sortReaches() []key {
	const digitBits, digits = 11, 1 << 11

	m.keys = resize(m.keys, len(m.reaches))
	var varying uintptr
	for i := range m.reaches {
		m.keys[i] = key{uintptr(m.reaches[i].ptr), int32(i)}
		varying |= m.keys[i].addr ^ m.keys[0].addr
	}
	if len(m.keys) < digits/4 || slices.IsSortedFunc(m.keys, compareKeys) {
		slices.SortFunc(m.keys, compareKeys)
		return m.keys
	}

	// A radix sort, on only those bits in which the addresses differ.
	m.spareKeys = resize(m.spareKeys, len(m.keys))
	next := make([]int32, digits)
	for varying != 0 {
		shift := bits.TrailingZeros(uint(varying))
		varying &^= (digits - 1) << shift
		clear(next)
		for _, k := range m.keys {
			next[k.addr>>shift%digits]++
		}
		var sum int32
		for digit, count := range next {
			next[digit], sum = sum, sum+count
		}
		for _, k := range m.keys {
			at := &next[k.addr>>shift%digits]
			m.spareKeys[*at] = k
			*at++
		}
		m.keys, m.spareKeys = m.spareKeys, m.keys
	}
	return m.keys
}
