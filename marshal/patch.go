package marshal

import "unsafe"

// patchCost is about how many bytes can be copied in the time that a reach takes to patch.
const patchCost = 128

// patch replaces the host's pointers in sent.
func (m *Image) patch() {
	if !m.pointy {
		return
	}
	m.patched = resize(m.patched, len(m.sent)/wordSize)
	clearShared(m.patched)
	Share(len(m.blocks), len(m.reaches)*patchCost, m.patchBlocks)
	p := patcher{Image: m}
	for _, s := range m.substitutes {
		b := m.blockOf(s.word)
		if b.Placed() {
			continue
		}
		if at := int64(b.addrOf(s.word) - m.base); s.target != nil {
			p.add(at, s.target)
		} else {
			putWord(m.sent[at:], s.value)
		}
	}
	p.flush()
}

// patchBlocks marks the words that are not plainly followed before it translates
// any, so that a word which one route follows and another does not is translated.
func (m *Image) patchBlocks(first, end int) {
	if m.slots.someMarked {
		m.eachScan(first, end, false, func(b *Block, shape int, origin, lo, hi int64) {
			start := m.offset(b)
			m.eachSlot(shape, origin, lo, hi, func(at int64, slot *numberedSlot) {
				for at, end := start+at, start+at+slot.pointerBytes(); at < end; at += wordSize {
					putWord(m.sent[at:], min(word(m.sent[at:]), Mark))
					m.patched[at/wordSize] = true
				}
			})
		})
	}
	p := patcher{Image: m}
	m.eachScan(first, end, false, func(b *Block, shape int, origin, lo, hi int64) {
		start := m.offset(b)
		m.eachSlot(shape, origin, lo, hi, func(at int64, slot *numberedSlot) {
			m.patched[(start+at)/wordSize] = true
			if slot.isFollowedPointer() && word(m.sent[start+at:]) != 0 {
				p.add(start+at, loadPointer(unsafe.Add(b.Ptr, at)))
			}
		})
	})
	p.flush()
}

//go:norace
func loadPointer(word unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(word) }

// A patcher translates pointers a batch at a time.
type patcher struct {
	*Image
	count      int
	prefetched byte // is never used
	waiting    [batch]struct {
		at     int64 // in sent
		ptr    unsafe.Pointer
		lo, hi int // the blocks to search
	}
}

func (p *patcher) add(at int64, ptr unsafe.Pointer) {
	w := &p.waiting[p.count]
	w.at, w.ptr = at, ptr
	if p.count++; p.count == batch {
		p.flush()
	}
}

func (p *patcher) flush() {
	waiting := p.waiting[:p.count]
	p.count = 0
	for i := range waiting {
		w := &waiting[i]
		w.lo, w.hi = p.byHost.around(uint64(uintptr(w.ptr)))
	}
	for i := range waiting {
		p.prefetched += byte(p.blocks[min(waiting[i].lo, len(p.blocks)-1)].Size)
	}
	for i := range waiting {
		w, addr := &waiting[i], uint64(Mark)
		// Another goroutine may have changed a pointer since the walk, in an element that the kernel leaves alone.
		if b := search(p.blocks, w.ptr, w.lo, w.hi); b != nil {
			addr = b.addrOf(w.ptr)
		}
		putWord(p.sent[w.at:], addr)
	}
}
