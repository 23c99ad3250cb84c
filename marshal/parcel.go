package marshal

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/arith"
)

// A parcel is a value on its way to another process of the same program. The sender
// writes it as if to a device, and the receiver reads it as if a kernel had allocated all of it.
//
// It starts with two words: the value's address, and the size of the memory that follows.
// The rest is the Names of its dynamic types, a line each.
type parcel []byte

const (
	parcelHeader = 2 * wordSize
	parcelBase   = 256 // the address of the first byte after the header
)

func (p parcel) Write(dst uint64, src []byte) error {
	copy(p[parcelHeader+dst-parcelBase:], src)
	return nil
}

func (p parcel) Read(dst []byte, src uint64) error {
	copy(dst, p[parcelHeader+src-parcelBase:])
	return nil
}

// Pack returns a copy of all that *value reaches, for Unpack. Slices lose their spare
// capacity, and times their monotonic readings. It is an error if a type on the way
// can hold a func, a channel, an unsafe.Pointer or a unique.Handle.
func Pack[T any](value *T) ([]byte, error) {
	_ = time.Local.String() // loads the zone, which a copy could not do for itself
	var dynamic []reflect.Type
	for {
		p, unlisted, err := pack(unsafe.Pointer(value), reflect.TypeFor[T](), dynamic)
		if err != nil || len(unlisted) == 0 {
			return p, err
		}
		dynamic = append(dynamic, unlisted...) // and what lies behind those may have more
	}
}

// pack fails to make a parcel if the value has dynamic types that are not listed, and returns them.
func pack(value unsafe.Pointer, static reflect.Type, dynamic []reflect.Type) (_ parcel, unlisted []reflect.Type, err error) {
	schema, err := parcelSchema(static, dynamic)
	if err != nil {
		return nil, nil, err
	}
	m, err := Walk(schema, []Root{{Ptr: value, Hi: int64(static.Size()), Use: Follow}})
	if err != nil {
		return nil, nil, err
	}
	defer m.Release()
	size := arith.RoundUp(m.Layout(), wordSize)
	p := make(parcel, parcelHeader+size)
	if err := m.Send(p, parcelBase); err != nil {
		return nil, nil, err
	}
	for i := range m.foreign.names {
		unlisted = append(unlisted, m.dynamic.byNumber[schema.firstForeign()+uint64(i)])
	}
	m.fitForTravel(p[parcelHeader:])
	putWord(p, m.Addr(0))
	putWord(p[wordSize:], size)
	for _, t := range schema.Types {
		p = append(append(p, t.Name...), '\n')
	}
	return p, unlisted, nil
}

// fitForTravel makes each capacity in the sent bytes a length, since no more than that was sent, and leaves times only their wall clock.
func (m *Image) fitForTravel(sent []byte) {
	m.eachScan(0, len(m.blocks), false, func(b *Block, shape int, origin, lo, hi int64) {
		m.eachSlot(shape, origin, lo, hi, func(at int64, slot *numberedSlot) {
			if header := sent[m.offset(b)+at:]; slot.Kind == Slice {
				putWord(header[2*wordSize:], word(header[wordSize:]))
			} else if slot.Kind == Pointer && slot.Type == zoneOfTime {
				dropMonotonic(sent, m.offset(b)+at)
			}
		})
	})
}

// Unpack makes new objects of what Pack returned for the same T, in the same program.
func Unpack[T any](packed []byte) (value T, err error) {
	size := word(packed[wordSize:])
	finder := Image{schema: Schema{Known: []any{&value}}}
	var dynamic []reflect.Type
	for name := range bytes.Lines(packed[parcelHeader+size:]) {
		t, err := finder.goType(strings.TrimSuffix(string(name), "\n"), nil)
		if err != nil {
			return value, err
		}
		dynamic = append(dynamic, t)
	}
	schema, err := parcelSchema(reflect.TypeFor[T](), dynamic)
	if err != nil {
		return value, err
	}
	m, err := Walk(schema, nil)
	if err != nil {
		return value, err
	}
	defer m.Release()
	m.Layout()
	result := Result{Dst: unsafe.Pointer(&value), Addr: word(packed)}
	if err = m.Receive(parcel(packed), Heap{parcelBase, size}, result); err == nil {
		err = m.Commit(parcel(packed))
	}
	return value, err
}

// parcelSchema has the static type's Shape first.
func parcelSchema(static reflect.Type, dynamic []reflect.Type) (s Schema, err error) {
	types := Types{Use: Follow, Maps: true}
	types.Shape(static)
	for _, t := range dynamic {
		s.Types = append(s.Types, types.Type(t))
	}
	const bound Kinds = 1<<reflect.Func | 1<<reflect.Chan | 1<<reflect.UnsafePointer
	for i, shape := range types.Shapes {
		if shape.Kinds&bound != 0 {
			return s, fmt.Errorf("a value of type %s cannot leave its process: it can hold a func, a channel or an unsafe.Pointer; send a type without those", types.Go[i])
		}
		if holdsHandle(types.Go[i]) {
			return s, fmt.Errorf("a value of type %s cannot leave its process: it holds a unique.Handle, as a netip.Addr does; send its text or its bytes", types.Go[i])
		}
	}
	s.Shapes, s.Known = types.Shapes, []any{reflect.Zero(reflect.PointerTo(static)).Interface()}
	return s, nil
}
