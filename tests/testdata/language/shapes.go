// A drawing's bill of materials: interfaces with value and pointer implementations, embedded structs
// and interfaces, a type switch, an optional interface, and a type assertion that fails.
package shapes

import (
	"math"
	"testing"

	"programs/same"
)

type Shape interface {
	Area() float64
	Material() string
}

type Resizer interface{ Resize(k float64) }

type Stock struct{ Name string }

func (s Stock) Material() string { return s.Name }

type Disc struct {
	Stock
	R float64
}

func (d Disc) Area() float64 { return math.Pi * d.R * d.R }

type Plate struct {
	*Stock
	W, H float64
}

func (p *Plate) Area() float64    { return p.W * p.H }
func (p *Plate) Resize(k float64) { p.W, p.H = k*p.W, k*p.H }

// Drilled is any shape with holes in it.
type Drilled struct {
	Shape
	Holes []Disc
}

func (d Drilled) Area() float64 {
	area := d.Shape.Area()
	for _, h := range d.Holes {
		area -= h.Area()
	}
	return area
}

func cuts(s Shape) int {
	switch s := s.(type) {
	case Disc, *Disc:
		return 1
	case Drilled:
		return cuts(s.Shape) + len(s.Holes)
	default:
		return 4
	}
}

type Line struct {
	Material string
	Area     float64
	Cuts     int
}

//gokernel:parallel
func Bill(parts []Shape, margin float64) []Line {
	lines := make([]Line, len(parts))
	for i, part := range parts {
		if part == nil {
			continue
		}
		if r, ok := part.(Resizer); ok {
			r.Resize(margin)
		}
		lines[i] = Line{part.Material(), part.Area(), cuts(part)}
	}
	return lines
}

//gokernel:parallel
func Widths(widths []float64, plates []Shape) {
	for i, s := range plates {
		widths[i] = s.(*Plate).W
	}
}

func drawing(n int) []Shape {
	steel, brass := &Stock{"steel"}, Stock{"brass"}
	parts := make([]Shape, n)
	for i := range parts {
		x := 2 + float64(i)/7
		plate, holes := &Plate{steel, x, 3}, []Disc{{R: 0.1}, {R: 0.25}}
		twice := Drilled{Drilled{Disc{brass, x}, holes}, holes[:1]}
		kinds := []Shape{plate, Disc{brass, x}, &Disc{brass, x / 2}, Drilled{plate, holes}, twice, nil}
		if parts[i] = plate; i >= 300 {
			parts[i] = kinds[i%len(kinds)]
		}
	}
	return parts
}

func Check(t *testing.T) {
	got, want := drawing(1000), drawing(1000)
	lines, err := BillKernel(t.Context(), got, 1.05)
	same.OK(t, err)
	same.Bits(t, lines, Bill(want, 1.05))
	same.Bits(t, got, want)

	gotWidths, wantWidths := make([]float64, 1000), make([]float64, 1000)
	err = WidthsKernel(t.Context(), gotWidths, got)
	same.Panic(t, err, func() { Widths(wantWidths, want) })
	same.Bits(t, gotWidths[:301], wantWidths[:301])
}
