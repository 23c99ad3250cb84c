package bins

import (
	"math"
	"reflect"
	"unsafe"
)

// An Operator is how a histogram joins terms.
type Operator uint8

// The operators. And and Or also stand for && and ||.
const (
	Add Operator = iota
	Mul
	And
	Or
	Xor
	Min
	Max
	MathMin
	MathMax
)

// identity is the value that leaves every other as it is, bit for bit.
func identity[T any](op Operator) (value T) {
	negativeZero := math.Copysign(0, -1)
	switch v := reflect.ValueOf(&value).Elem(); {
	case v.CanInt():
		least := int64(-1) << (v.Type().Bits() - 1)
		v.SetInt([...]int64{Mul: 1, And: -1, Min: ^least, Max: least}[op])
	case v.CanUint():
		v.SetUint([...]uint64{Mul: 1, And: math.MaxUint64, Min: math.MaxUint64, Max: 0}[op])
	case v.CanFloat():
		v.SetFloat([...]float64{Add: negativeZero, Mul: 1, Min: math.Inf(1), Max: math.Inf(-1), MathMin: math.Inf(1), MathMax: math.Inf(-1)}[op])
	case v.CanComplex():
		v.SetComplex(complex(negativeZero, negativeZero))
	default:
		v.SetBool(op == And)
	}
	return value
}

// sameBits compares two numbers or booleans, telling 0 from -0.
func sameBits[T any](a, b *T) bool {
	p, q := unsafe.Pointer(a), unsafe.Pointer(b)
	switch unsafe.Sizeof(*a) {
	case 1:
		return *(*uint8)(p) == *(*uint8)(q)
	case 2:
		return *(*uint16)(p) == *(*uint16)(q)
	case 4:
		return *(*uint32)(p) == *(*uint32)(q)
	case 8:
		return *(*[2]uint32)(p) == *(*[2]uint32)(q) // a complex64 is aligned as its parts are
	}
	return *(*[2]uint64)(p) == *(*[2]uint64)(q)
}
