// Package operands has values for package fmt to print, as functions so that lowered code can make them too.
package operands

import (
	"errors"
	"fmt"
	"math"
)

// Simple are those that may stand in a call as they are, and Composite those that must be in an interface.
var (
	Simple = []any{
		Nil, True, Zero, Small, Negative, Least, Greatest, Byte, Rune, Surrogate, Unprintable, Address,
		Nought, MinusNought, Half, Whole, Tiny, Large, Third, Inf, MinusInf, NaN, Single, Complex, OddComplex,
		Empty, Word, Awkward, Quotable, Named, NamedText, Stringer, GoStringer, NilStringer, Both, Error, NilError, Wrapper,
	}
	Composite = []any{Bytes, NoBytes, ByteArray, Numbers, Days, Mixed, Struct, Pointer, NilPointer, Nested, Nothing}
)

// Hide keeps the type of x from the compiler.
func Hide(x any) any { return x }

type (
	celsius float32
	label   string
	day     int
	code    uint8
	both    struct{}
	node    struct{ name string }
	inner   struct{ Day, hidden day }
	record  struct {
		inner
		Name  label
		Cause error
		extra any
	}
	tree struct {
		N    int8
		Kids []tree
	}
)

func (d day) String() string    { return fmt.Sprint("día ", int(d)) }
func (c code) GoString() string { return "code(…)" }
func (both) Error() string      { return "as error" }
func (both) String() string     { return "as Stringer" }
func (n *node) String() string  { return n.name }

func Nil() any                  { return nil }
func True() bool                { return true }
func Zero() int                 { return 0 }
func Small() int16              { return 9 }
func Negative() int8            { return -12 }
func Least() int64              { return math.MinInt64 }
func Greatest() uint64          { return math.MaxUint64 }
func Byte() byte                { return '\'' }
func Rune() rune                { return '語' }
func Surrogate() uint32         { return 0xd800 }
func Unprintable() uint         { return 7 }
func Address() uintptr          { return 1<<32 + 'a' }
func Nought() float64           { return 0 }
func MinusNought() float64      { return math.Copysign(0, -1) }
func Half() float64             { return -0.5 }
func Whole() float64            { return 1200 }
func Tiny() float64             { return 1.25e-7 }
func Large() float64            { return 1e21 }
func Third() float64            { return 1000.0 / 3 }
func Inf() float64              { return math.Inf(1) }
func MinusInf() float32         { return float32(math.Inf(-1)) }
func NaN() float64              { return math.Copysign(math.NaN(), -1) }
func Single() float32           { return 0.1 }
func Complex() complex64        { return 1.1 - 2i }
func OddComplex() complex128    { return complex(math.Inf(1), math.NaN()) }
func Empty() string             { return "" }
func Word() string              { return "Zürich" }
func Awkward() string           { return "a\xff`\n語" }
func Quotable() string          { return `"\` }
func Named() celsius            { return 36.6 }
func NamedText() label          { return "tag" }
func Stringer() day             { return 3 }
func GoStringer() code          { return 200 }
func NilStringer() fmt.Stringer { return (*node)(nil) }
func Both() error               { return both{} }
func Error() error              { return errors.New("closed") }
func NilError() error           { return nil }
func Wrapper() error            { return errorValue{"no", 2} }

type errorValue struct {
	text string
	Code int
}

func (e errorValue) Error() string { return fmt.Sprintf("%s (%03d)", e.text, e.Code) }

func Bytes() []byte      { return []byte("é\x00z") }
func NoBytes() []byte    { return nil }
func ByteArray() [2]code { return [2]code{'o', 'k'} }
func Numbers() []float32 { return []float32{1.5, -2} }
func Days() [2]day       { return [2]day{1, 2} }
func Mixed() []any       { return []any{1, "a", nil, day(4), []byte{1}} }
func Struct() record     { return record{inner{1, 2}, "n", both{}, day(5)} }
func Pointer() *record   { return &record{} }
func NilPointer() *inner { return nil }
func Nested() tree       { return tree{1, []tree{{2, nil}, {3, []tree{}}}} }
func Nothing() struct{}  { return struct{}{} }
