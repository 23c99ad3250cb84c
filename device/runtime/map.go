package runtime

// A Map is what a map value points to. Package marshal builds and reads the same layout.
//
// An entry keeps its number for as long as it exists, even when the table
// grows. So a range is a counter, and the host can tell which entries changed.
// Looking up and ranging never write, since threads share the host's maps.
//
// Each type of map has a copy of the methods, so they leave what they can to
// chains. The methods of both are compiled without nil and bounds checks.
type Map[K comparable, V any] struct {
	chains
	entries []entry[K, V] // as many as links; zero where not in use
}

type entry[K comparable, V any] struct {
	value V
	key   K
}

// chains is the part of a Map that does not depend on its types.
// Entries are numbered from 1, and 0 ends a chain.
type chains struct {
	count int
	used  int32  // the highest number given out
	free  int32  // the chain of deleted entries
	links []link // none, or a power of two
}

// A link serves the entry at its index, and is also the bucket with that index.
type link struct {
	hash uint32
	next int32 // complemented if the entry is deleted
	head int32 // of the bucket
}

const leastEntries = 8

func (m *Map[K, V]) length() int {
	if m == nil {
		return 0
	}
	return m.count
}

// find returns the number of key's entry, or 0, and the key's hash.
func (m *Map[K, V]) find(key K, adding bool) (n int32, hash uint32) {
	empty := m.length() == 0
	hash = finishHash(hashOf(key, empty && !adding))
	if empty {
		return 0, hash
	}
	for n = *m.bucket(hash); n != 0; n = m.links[n-1].next {
		if m.links[n-1].hash == hash && m.entries[n-1].key == key {
			break
		}
	}
	return n, hash
}

func (m *Map[K, V]) lookup(key K) (value V, ok bool) {
	if n, _ := m.find(key, false); n != 0 {
		return m.entries[n-1].value, true
	}
	return value, false
}

func (m *Map[K, V]) assign(key K, value V) {
	if m == nil {
		panic(plainError("assignment to entry in nil map"))
	}
	n, hash := m.find(key, true)
	if n == 0 {
		if holdsNaN(key) {
			hash = uint32(m.count) // it is never found, so keep it from making one long chain with its like
		}
		if n = m.add(hash); int(n) > len(m.entries) {
			m.moveEntries()
		}
	}
	e := &m.entries[n-1]
	e.key, e.value = key, value // -0 replaces the key 0
}

func (m *Map[K, V]) remove(key K) {
	if n, _ := m.find(key, false); n != 0 {
		m.drop(n)
		m.entries[n-1] = entry[K, V]{}
	}
}

func (m *Map[K, V]) removeAll() {
	if m.length() != 0 {
		clear(m.entries[:m.used])
		clear(m.links)
		m.count, m.used, m.free = 0, 0, 0
	}
}

// moveEntries moves the entries to fresh memory, with room for one to each link.
func (m *Map[K, V]) moveEntries() {
	old := m.entries
	m.entries = slice[entry[K, V]](nil).fresh(len(m.links))
	clear(m.entries[copy(m.entries, old):])
}

func (m *Map[K, V]) clone() *Map[K, V] {
	if m == nil {
		return nil
	}
	twin := *m
	twin.moveLinks(len(m.links))
	twin.moveEntries()
	return &twin
}

// last is the number at which a range that starts now ends. It leaves out most
// entries that are added meanwhile, so a loop that keeps adding them still ends.
func (m *Map[K, V]) last() int {
	if m == nil {
		return 0
	}
	return int(m.used)
}

// after returns the first entry after n, up to last, or 0.
func (m *Map[K, V]) after(n, last int) int {
	for ; n < last && n < int(m.used); n++ {
		if m.links[n].next >= 0 {
			return n + 1
		}
	}
	return 0
}

func (m *Map[K, V]) keyAt(n int) K   { return m.entries[n-1].key }
func (m *Map[K, V]) valueAt(n int) V { return m.entries[n-1].value }

func (c *chains) bucket(hash uint32) *int32 { return &c.links[int(hash)&(len(c.links)-1)].head }

func (c *chains) enter(n int32, hash uint32) {
	l, head := &c.links[n-1], c.bucket(hash)
	l.hash, l.next, *head = hash, *head, n
}

// add gives out the number of an entry.
func (c *chains) add(hash uint32) int32 {
	if c.count == len(c.links) {
		c.moveLinks(max(leastEntries, 2*c.count))
	}
	n := c.free
	if n != 0 {
		c.free = ^c.links[n-1].next
	} else {
		c.used++
		n = c.used
	}
	c.count++
	c.enter(n, hash)
	return n
}

func (c *chains) drop(n int32) {
	l := &c.links[n-1]
	if head := c.bucket(l.hash); *head == n {
		*head = l.next
	} else {
		before := &c.links[*head-1]
		for before.next != n {
			before = &c.links[before.next-1]
		}
		before.next = l.next
	}
	l.next, c.free = ^c.free, n
	c.count--
}

// moveLinks moves the links to fresh memory, with that many buckets.
func (c *chains) moveLinks(size int) {
	old := c.links[:c.used]
	c.links = slice[link](nil).fresh(size)
	clear(c.links)
	for i := range old {
		if old[i].next < 0 {
			c.links[i].next = old[i].next
		} else {
			c.enter(int32(i+1), old[i].hash)
		}
	}
}
