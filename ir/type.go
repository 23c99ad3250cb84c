package ir

import "math"

// A Type is the machine type of a value.
type Type uint8

// The types. A Bool is one byte, 0 or 1, in memory. A Ptr is a 64-bit offset
// from the base of its Space, and 0 is nil. The parts of a Tuple are reached
// with Extract.
const (
	Void Type = iota
	Bool
	I8
	I16
	I32
	I64
	F32
	F64
	Ptr
	Tuple
)

var typeTable = [...]struct {
	name string
	size int64
}{
	Void: {"void", 0}, Bool: {"bool", 1},
	I8: {"i8", 1}, I16: {"i16", 2}, I32: {"i32", 4}, I64: {"i64", 8},
	F32: {"f32", 4}, F64: {"f64", 8},
	Ptr: {"ptr", 8}, Tuple: {"tuple", 0},
}

func (t Type) String() string { return typeTable[t].name }

// Size is the number of bytes that t takes in memory.
func (t Type) Size() int64 { return typeTable[t].size }

// Bits is the width of t in memory.
func (t Type) Bits() int64 { return 8 * t.Size() }

// IsInt reports whether t is one of I8 to I64.
func (t Type) IsInt() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// IntOfSize is the integer type of 1, 2, 4 or 8 bytes.
func IntOfSize(size int64) Type {
	return [...]Type{1: I8, 2: I16, 4: I32, 8: I64}[size]
}

// Wrap brings bits to the form in which constants of type t are held:
// sign-extended from the type's width.
func (t Type) Wrap(bits int64) int64 {
	if t == Bool {
		return bits & 1
	}
	spare := 64 - t.Bits()
	return bits << spare >> spare
}

// Unsigned is bits zero-extended from the width of t.
func (t Type) Unsigned(bits int64) uint64 {
	spare := 64 - t.Bits()
	return uint64(bits) << spare >> spare
}

// float is the number that bits stand for in the float type t.
func (t Type) float(bits int64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

// floatBits are the bits of the number nearest to x in the float type t.
func (t Type) floatBits(x float64) int64 {
	if t == F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}
