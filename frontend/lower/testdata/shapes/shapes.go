// Package shapes holds Go whose IR the tests inspect.
package shapes

import (
	"math"
	"math/bits"
	"unicode"
)

type Tree struct {
	Weight   float64
	Children []Tree
	Parent   *Tree
	Names    [3]string
	Payload  any
}

type Point struct{ X, Y float64 }

type Tagged struct {
	X float64 `json:"x"`
	Y float64
}

func Accesses(p *Point, q *Tagged, x *float64) {
	p.X = 1
	q.X = 2
	p.Y = 3
	*x = 4
}

func CopyTree(to, from *Tree) { *to = *from }

func Large(i int) uint64 {
	var a, b [4096]uint64
	a[i] = 1
	b = a
	if a == b {
		return 0
	}
	return b[i]
}

var Table [1000]float64

func SumTable() (sum float64) {
	for _, v := range Table {
		sum += v
	}
	return sum
}

func Sine(x float64) float64 { return math.Sin(x) }

func Count(x uint8) int { return bits.TrailingZeros8(x) + bits.Len8(x) }

func Fold(r rune) rune { return unicode.SimpleFold(r) }

func gokernelObserveValue[T any](T) {}

func keep(*int) {}

func gokernelProbe_Scale(free, taken, inner int, p Point, x []float64) {
	keep(&taken)
	_ = func() { keep(&inner) }
	_ = func(i int) { x[i] = p.X + float64(free+taken+inner) }
	_ = func() {
		_ = func() { gokernelObserveValue(x) }
	}
}
