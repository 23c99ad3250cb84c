package marshal

// An area is a part of an Image's allocation. They are ordered so that all
// small blocks go out in one transfer and come back in one.
type area uint8

const (
	readOnly area = iota // packed; sent
	compared             // packed; sent, read back and compared
	replaced             // packed; read back
	direct               // each block is transferred by itself, or is empty
	areas
)

// alignment is what blocks keep of their host address, so that data which is
// aligned for vector loads on the host is so on the device.
const alignment = 16

func (b *Block) area() area {
	switch {
	case b.Size == 0 || b.traits&pointy == 0 && Direct(b.Size):
		return direct
	case b.traits&needed == 0:
		return replaced
	case b.traits&written != 0:
		return compared
	default:
		return readOnly
	}
}

// Place says that a block is at addr already, and that the caller moves its bytes,
// with the words that Links gives. The byte after it must not start another allocation.
// Place reports false, and does nothing, if the block is not Placeable or cannot lie there.
func (m *Image) Place(block int, addr uint64) bool {
	if !m.Placeable(block) {
		return false
	}
	b := &m.blocks[block]
	b.addr = addr
	if b.traits&rooted != 0 && m.hidesRoot(func(other *Block) bool { return other == b }) {
		return false
	}
	b.traits |= placed
	return true
}

// Placeable reports whether a block can do without Send and Commit, which make tables and translate pointers that change.
func (m *Image) Placeable(block int) bool {
	switch b := &m.blocks[block]; {
	case b.MadeUp() || b.Pointy() && m.maps.boxedKeys:
		return false
	default:
		return m.schema.ScalarStores || !b.Written() || m.Kinds(block)&^Scalars == 0
	}
}

// hidesRoot reports whether the address of one of the chosen blocks makes a root look
// like nil or Mark. A root's Ptr may lie before its block, so it can have any address.
func (m *Image) hidesRoot(chosen func(*Block) bool) bool {
	for root, start := range m.starts {
		if start != nil && chosen(m.blockOf(start)) && m.Addr(root) <= Mark {
			return true
		}
	}
	return false
}

// Layout arranges the blocks that were not placed, and returns the size of the
// allocation that they need. It is 0 only if there are none.
func (m *Image) Layout() uint64 {
	var sizes [areas]uint64
	for i := range m.blocks {
		b := &m.blocks[i]
		if b.Placed() {
			continue
		}
		end := &sizes[b.area()]
		b.addr = *end + (uint64(uintptr(b.Ptr))-*end)%alignment
		*end = b.addr + uint64(b.Size)
		// Keep the block's end apart from the next block's start, where that matters on return.
		if b.traits&sliced != 0 || b.Size == 0 {
			*end++
		}
	}
	for a, size := range sizes {
		m.bounds[a+1] = m.bounds[a] + int64((size+alignment-1)/alignment*alignment)
	}
	if m.bounds[areas] == 0 {
		return 0
	}
	return uint64(m.bounds[areas]) + alignment*uint64(len(m.roots)) // room for settle to shift
}

// settle gives the blocks that Layout arranged their final addresses, at or just after base.
func (m *Image) settle(base uint64) {
	start := base
	shareAll(m.blocks, func(first, end int) {
		for i := first; i < end; i++ {
			if b := &m.blocks[i]; !b.Placed() {
				b.addr += start + uint64(m.bounds[b.area()])
			}
		}
	})
	for m.hidesRoot(func(b *Block) bool { return !b.Placed() }) { // each root objects once at most
		base += alignment
		for i := range m.blocks {
			if b := &m.blocks[i]; !b.Placed() {
				b.addr += alignment
			}
		}
	}
	m.base = base
}

// in reports whether Layout put the block in area a.
func (b *Block) in(a area) bool { return !b.Placed() && b.area() == a }

// offset returns where in the allocation a block lies.
func (m *Image) offset(b *Block) int64 { return int64(b.addr - m.base) }
