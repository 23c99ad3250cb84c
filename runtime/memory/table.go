package memory

import (
	"cmp"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

// An extent is a range of host memory within one Go object.
type extent struct {
	ptr  unsafe.Pointer
	size int64
}

func (e extent) start() uintptr { return uintptr(e.ptr) }
func (e extent) end() uintptr   { return uintptr(e.ptr) + uintptr(e.size) }

// overlap returns the part of e that other covers, as offsets in e.
func (e extent) overlap(other extent) span {
	return span{Lo: int64(max(e.start(), other.start()) - e.start()), Hi: int64(min(e.end(), other.end()) - e.start())}
}

func (e extent) bytes(s span) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(e.ptr, s.Lo)), s.Hi-s.Lo)
}

// A segment is kept memory that lies in one piece on a device: a union of overlapping claims.
type segment struct {
	extent
	kinds    plan.Kinds
	claims   []claim
	replicas []*replica
}

// A section is some of a segment's bytes.
type section struct {
	*segment
	spans spanSet
}

// A table says what is kept, and where.
type table struct {
	mu       sync.Mutex
	segments []*segment // ordered by address; they do not overlap
	holders  []*Device  // the devices that have replicas, in the order for locking them

	// Summaries that are read without the lock, so that the common answer, "nothing to do", is a load or two.
	inUse                  atomic.Bool
	validKinds, dirtyKinds atomic.Uint32 // at least those of the segments that have such spans
}

// residents is the process's table.
var residents table

// overlapping returns the segments that have a byte of e, or that contain it if it is empty.
func (t *table) overlapping(e extent) []*segment {
	first := sort.Search(len(t.segments), func(i int) bool { return t.segments[i].end() > e.start() })
	end := first
	for end < len(t.segments) && t.segments[end].start() < max(e.end(), e.start()+1) {
		end++
	}
	return t.segments[first:end]
}

// appendSections adds the kept parts of e. Successive extents must be ordered by address.
func (t *table) appendSections(sections []section, e extent) []section {
	for _, seg := range t.overlapping(e) {
		if len(sections) == 0 || sections[len(sections)-1].segment != seg {
			sections = append(sections, section{segment: seg})
		}
		sections[len(sections)-1].spans.extend(seg.overlap(e))
	}
	return sections
}

// lockDevices trades the table's lock, and that of own unless it is nil, for
// the locks of the table, of own and of every device that has replicas. The
// table may change in between. It returns the devices other than own.
func (t *table) lockDevices(own *Device) []*Device {
	for {
		devices := slices.Clone(t.holders)
		t.mu.Unlock()
		if own != nil {
			own.Unlock()
			devices = withDevice(devices, own)
		}
		for _, d := range devices {
			d.Lock()
		}
		t.mu.Lock()
		missed := slices.ContainsFunc(t.holders, func(d *Device) bool { return !slices.Contains(devices, d) })
		others := withoutDevice(devices, own)
		if !missed {
			return others
		}
		unlockAll(others)
	}
}

func unlockAll(devices []*Device) {
	for _, d := range devices {
		d.Unlock()
	}
}

func withDevice(devices []*Device, d *Device) []*Device {
	i, found := slices.BinarySearchFunc(devices, d, func(a, b *Device) int { return cmp.Compare(a.order, b.order) })
	if found {
		return devices
	}
	return slices.Insert(devices, i, d)
}

func withoutDevice(devices []*Device, d *Device) []*Device {
	return slices.DeleteFunc(devices, func(other *Device) bool { return other == d })
}
