package marshal

import (
	"reflect"
	"sync"
	"unsafe"
)

// This file hashes keys as kernels do: see maphash.go in device/runtime and in frontend/lower.

// hashKeys chains the entries of the tables. It has to wait until the sent bytes are
// patched, because keys hash by the addresses and type numbers of the other side.
func (ts *mapTables) hashKeys(m *Image) {
	for _, p := range ts.all {
		t := p.table
		if t.count == 0 {
			continue
		}
		if m.blockOf(unsafe.Pointer(&t.links[0])) == nil {
			continue // the kernel needs only the length
		}
		Share(t.count, t.count*hashCost, func(first, end int) {
			for i := first; i < end; i++ {
				key := unsafe.Add(t.entries.ptr, i*p.size+p.keyOffset)
				t.links[i].hash = uint32(p.key.mix(m, 0, key) * hashMultiplier >> 32)
			}
		})
		for i := range t.count {
			t.enter(i, t.links[i].hash)
		}
		size := len(t.links) * int(unsafe.Sizeof(link{}))
		copy(m.sentAt(unsafe.Pointer(&t.links[0])), unsafe.Slice((*byte)(unsafe.Pointer(&t.links[0])), size))
	}
}

// hashCost is about how many bytes can be copied in the time that a hash takes.
const hashCost = 64

// sentAt returns the packed bytes from those for p on, or nil if there are none.
func (m *Image) sentAt(p unsafe.Pointer) []byte {
	if b := m.blockOf(p); b != nil && (b.in(readOnly) || b.in(compared)) {
		return m.sent[m.offset(b):][b.offsetOf(p):b.Size]
	}
	return nil
}

// sentWord returns what stands for the host's word at p. A kernel cannot
// compare a key with a word that is not sent, so any hash will do for that.
func (m *Image) sentWord(p unsafe.Pointer) uint64 {
	if sent := m.sentAt(p); len(sent) >= wordSize {
		return word(sent)
	}
	return 0
}

const hashMultiplier = 0x9E3779B97F4A7C15

func mixWord(h, word uint64) uint64 {
	h = (h ^ word) * hashMultiplier
	return h ^ h>>32
}

func mixString(h uint64, s string) uint64 {
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * hashMultiplier
	}
	return mixWord(h, uint64(len(s)))
}

// A hashing lists the parts of a comparable type that count towards its hash.
type hashing []hashed

// A hashed is one part: a scalar, a string, an interface or an array.
type hashed struct {
	offset, size uintptr // of an array, the size of an element
	kind         reflect.Kind
	typ          reflect.Type
	elem         hashing
}

var hashings sync.Map // by reflect.Type

func hashingOf(t reflect.Type) hashing {
	known, ok := hashings.Load(t)
	if !ok {
		known = hashing(nil).with(t, 0)
		hashings.Store(t, known)
	}
	return known.(hashing)
}

// with adds the parts of a t that lies at offset.
func (parts hashing) with(t reflect.Type, offset uintptr) hashing {
	switch kind := t.Kind(); {
	case t.Size() == 0:
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				parts = parts.with(field.Type, offset+field.Offset)
			}
		}
	case kind == reflect.Array:
		parts = append(parts, hashed{offset, t.Elem().Size(), kind, t, hashingOf(t.Elem())})
	case kind == reflect.Complex64:
		parts = parts.with(reflect.TypeFor[[2]float32](), offset)
	case kind == reflect.Complex128:
		parts = parts.with(reflect.TypeFor[[2]float64](), offset)
	default:
		parts = append(parts, hashed{offset, t.Size(), kind, t, nil})
	}
	return parts
}

// mix takes the hash h on over the value at base.
func (parts hashing) mix(m *Image, h uint64, base unsafe.Pointer) uint64 {
	for i := range parts {
		part := &parts[i]
		switch p := unsafe.Add(base, part.offset); part.kind {
		case reflect.Array:
			for k := range uintptr(part.typ.Len()) {
				h = part.elem.mix(m, h, unsafe.Add(p, k*part.size))
			}
		case reflect.String:
			h = mixString(h, *(*string)(p))
		case reflect.Interface:
			h = mixDynamic(m, mixWord(h, m.sentWord(p)), part.typ, p)
		case reflect.Pointer, reflect.UnsafePointer, reflect.Chan:
			h = mixWord(h, m.sentWord(p))
		default:
			h = mixWord(h, part.bits(p))
		}
	}
	return h
}

// bits returns the number or bool at p, extended with zeros. It gives 0 for -0, which is the same key.
func (part *hashed) bits(p unsafe.Pointer) uint64 {
	if part.kind == reflect.Float32 && *(*float32)(p) == 0 || part.kind == reflect.Float64 && *(*float64)(p) == 0 {
		return 0
	}
	switch part.size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

// mixDynamic takes the hash h on over the value that the interface at p holds.
func mixDynamic(m *Image, h uint64, static reflect.Type, p unsafe.Pointer) uint64 {
	held := reflect.NewAt(static, p).Elem().Elem()
	if !held.IsValid() {
		return h
	}
	data := unsafe.Add(p, wordSize)
	if !isDirect(held.Type()) {
		data = *(*unsafe.Pointer)(data)
	}
	return hashingOf(held.Type()).mix(m, h, data)
}
