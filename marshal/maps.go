package marshal

import (
	"bytes"
	"math/bits"
	"reflect"
	"unsafe"
)

// A Go map crosses as a table: ordinary memory with the layout of a Map of
// package device/runtime, which is walked, sent and updated like any other.
// mapTables makes the tables from the maps, and updates the maps from the tables.
type mapTables struct {
	all     []*mapping // in the order met
	byMap   map[unsafe.Pointer]*mapping
	byTable map[unsafe.Pointer]*mapping

	sent      int  // how many of all the walk met; the kernel made the rest
	written   bool // the kernel may write some of those
	boxedKeys bool // their keys may hash by words that lie outside the tables
}

// A mapping is a Go map and the table that stands for it.
type mapping struct {
	*entryType
	host   reflect.Value
	table  *table
	before reflect.Value // a slice of the entries that the table started with
}

// table returns the table that stands for a map which is not nil.
func (ts *mapTables) table(m *Image, slot *Slot, hostMap unsafe.Pointer) (unsafe.Pointer, error) {
	if known := ts.byMap[hostMap]; known != nil {
		return unsafe.Pointer(known.table), nil
	}
	t, err := m.goType(slot.Type, nil)
	if err != nil {
		return nil, err
	}
	word := hostMap // only this copy escapes, and only on this path
	p := ts.add(reflect.NewAt(t, unsafe.Pointer(&word)).Elem(), new(table))
	p.fill()
	return unsafe.Pointer(p.table), nil
}

// hostMap returns the map that a table stands for. If the kernel made the table, the map is empty until commit.
func (ts *mapTables) hostMap(m *Image, slot *Slot, at unsafe.Pointer) (unsafe.Pointer, error) {
	if known := ts.byTable[at]; known != nil {
		return known.host.UnsafePointer(), nil
	}
	t, err := m.goType(slot.Type, nil)
	if err != nil {
		return nil, err
	}
	return ts.add(reflect.MakeMap(t), (*table)(at)).host.UnsafePointer(), nil
}

func (ts *mapTables) add(host reflect.Value, t *table) *mapping {
	if ts.byMap == nil {
		ts.byMap, ts.byTable = map[unsafe.Pointer]*mapping{}, map[unsafe.Pointer]*mapping{}
	}
	p := &mapping{entryType: entryTypeOf(host.Type()), host: host, table: t}
	p.before = reflect.Zero(p.slice)
	ts.all = push(ts.all, p)
	ts.byMap[host.UnsafePointer()], ts.byTable[unsafe.Pointer(t)] = p, p
	return p
}

// markTables tells the blocks of the tables from the program's own, once the walk is over.
func (ts *mapTables) markTables(m *Image) {
	ts.sent = len(ts.all)
	for _, p := range ts.all {
		ts.boxedKeys = ts.boxedKeys || KindsOf(p.host.Type().Key())&(1<<reflect.Interface) != 0
		for _, part := range [...]unsafe.Pointer{unsafe.Pointer(p.table), unsafe.Pointer(unsafe.SliceData(p.table.links)), p.table.entries.ptr} {
			if b := m.blockOf(part); b != nil {
				b.traits |= madeUp
				ts.written = ts.written || b.Written()
			}
		}
	}
}

// commit brings the maps up to date, once their tables hold the host's values.
func (ts *mapTables) commit() {
	for i, p := range ts.all {
		if ts.written || i >= ts.sent {
			p.commit()
		}
	}
}

// forgetMade forgets the maps that the kernel made.
func (ts *mapTables) forgetMade() {
	for _, p := range ts.all[ts.sent:] {
		delete(ts.byMap, p.host.UnsafePointer())
		delete(ts.byTable, unsafe.Pointer(p.table))
	}
	clear(ts.all[ts.sent:])
	ts.all = ts.all[:ts.sent]
}

func (ts *mapTables) reset() { *ts = mapTables{} }

// fill copies the map's entries to its new table. They are chained later, by hashKeys.
func (p *mapping) fill() {
	count := p.host.Len()
	if count == 0 {
		return
	}
	size := 1 << bits.Len(uint(count-1))
	entries := reflect.MakeSlice(p.slice, size, size)
	*p.table = table{
		count: count, used: int32(count),
		links: make([]link, size), entries: header{entries.UnsafePointer(), size, size},
	}
	for i, it := 0, p.host.MapRange(); i < count && it.Next(); i++ {
		entry := entries.Index(i)
		entry.Field(keyField).SetIterKey(it)
		entry.Field(valueField).SetIterValue(it)
	}
	p.before = reflect.MakeSlice(p.slice, count, count)
	reflect.Copy(p.before, entries)
}

// commit changes the entries of the map that the kernel changed in the table.
func (p *mapping) commit() {
	t := p.table
	now := reflect.NewAt(p.slice, unsafe.Pointer(&t.entries)).Elem()
	sent := p.before.Len()
	isSame := func(i int) bool {
		return i < sent && t.holds(i) && bytes.Equal(p.bytes(p.before.UnsafePointer(), i), p.bytes(t.entries.ptr, i))
	}
	for i := range sent {
		if isSame(i) {
			continue
		}
		key := p.before.Index(i).Field(keyField)
		if t.holds(i) && key.Equal(now.Index(i).Field(keyField)) {
			continue
		}
		if !p.host.MapIndex(key).IsValid() { // a NaN, which only clear removes
			p.host.Clear()
			sent = 0
			break
		}
		p.host.SetMapIndex(key, reflect.Value{})
	}
	for i := range int(t.used) {
		if t.holds(i) && !isSame(i) {
			entry := now.Index(i)
			p.host.SetMapIndex(entry.Field(keyField), entry.Field(valueField))
		}
	}
}
