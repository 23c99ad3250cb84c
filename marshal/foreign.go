package marshal

import "unsafe"

// foreigners are the host's values that mean nothing in the other address
// space. A kernel can copy what stands for them, and they come back as they were.
type foreigners struct {
	names   []string // of the types and funcs that have foreign numbers
	values  []unsafe.Pointer
	handles map[unsafe.Pointer]uint64
}

// firstHandle is above every real address, and leaves room for more below FuncShift.
const firstHandle uint64 = 1 << (FuncShift - 1)

// firstForeign is above both tables, so that a number says whether it is of a type or of a func.
func (s *Schema) firstForeign() uint64 { return uint64(max(len(s.Types), len(s.Funcs)) + 1) }

// number returns a new foreign number.
func (f *foreigners) number(s *Schema, name string) uint64 {
	f.names = append(f.names, name)
	return s.firstForeign() + uint64(len(f.names)-1)
}

// Foreign describes the type or func that has a foreign number. For any other number it returns "".
func (m *Image) Foreign(number int64) string {
	if i := uint64(number) - m.schema.firstForeign(); i < uint64(len(m.foreign.names)) {
		return m.foreign.names[i]
	}
	return ""
}

// HasForeign reports whether the roots reach any such type or func.
func (m *Image) HasForeign() bool { return len(m.foreign.names) > 0 }

// handle returns a false address that stands for p, which is not nil. Equal pointers have equal handles.
func (f *foreigners) handle(p unsafe.Pointer) uint64 {
	handle, ok := f.handles[p]
	if !ok {
		if f.handles == nil {
			f.handles = map[unsafe.Pointer]uint64{}
		}
		handle = firstHandle + uint64(len(f.values))
		f.handles[p], f.values = handle, append(f.values, p)
	}
	return handle
}

// value is the inverse of handle. It returns nil for any other address.
func (f *foreigners) value(handle uint64) unsafe.Pointer {
	if i := handle - firstHandle; i < uint64(len(f.values)) {
		return f.values[i]
	}
	return nil
}
