package main

import (
	"cmp"
	"math"
	"slices"
)

// A Shape can be hit by rays.
type Shape interface {
	// Hit returns the first surface that r meets before limit and its distance, or nil and limit.
	Hit(r *Ray, limit float64) (Surface, float64)
}

// A Surface is what a ray meets.
type Surface interface {
	At(p *Vec) (normal *Vec, m Material)
}

// epsilon keeps a ray from meeting the surface that it leaves.
const epsilon = 1e-6

// A Sphere is a Shape and its own Surface.
type Sphere struct {
	Centre   Vec
	Radius   float64
	Material Material
}

func (s *Sphere) Hit(r *Ray, limit float64) (Surface, float64) {
	offset := s.Centre.Sub(&r.From)
	nearest := offset.Dot(&r.Dir)
	if square := nearest*nearest - offset.Dot(offset) + s.Radius*s.Radius; square > 0 {
		if distance := nearest - math.Sqrt(square); epsilon < distance && distance < limit {
			return s, distance
		}
	}
	return nil, limit
}

func (s *Sphere) At(p *Vec) (*Vec, Material) { return p.Sub(&s.Centre).Scale(1 / s.Radius), s.Material }

// Ground is the plane Y = 0.
type Ground struct{ Material Material }

func (g *Ground) Hit(r *Ray, limit float64) (Surface, float64) {
	if distance := -r.From.Y * r.inverse.Y; epsilon < distance && distance < limit {
		return g, distance
	}
	return nil, limit
}

func (g *Ground) At(*Vec) (*Vec, Material) { return &Vec{Y: 1}, g.Material }

// A Pair is two shapes in a box, which spares most rays a look at them.
type Pair struct {
	Low, High   Vec
	Left, Right Shape
}

func (p *Pair) Hit(r *Ray, limit float64) (Surface, float64) {
	a, b := p.Low.Sub(&r.From).Mul(&r.inverse), p.High.Sub(&r.From).Mul(&r.inverse)
	enter, leave := a.Min(b), a.Max(b)
	if max(enter.X, enter.Y, enter.Z, 0) > min(leave.X, leave.Y, leave.Z, limit) {
		return nil, limit
	}
	left, limit := p.Left.Hit(r, limit)
	if right, distance := p.Right.Hit(r, limit); right != nil {
		return right, distance
	}
	return left, limit
}

// group makes a tree of spheres, halving them along the longer side of the ground that they cover.
func group(spheres []*Sphere) Shape {
	if len(spheres) == 1 {
		return spheres[0]
	}
	low, high := &spheres[0].Centre, &spheres[0].Centre
	for _, s := range spheres {
		reach := &Vec{s.Radius, s.Radius, s.Radius}
		low, high = low.Min(s.Centre.Sub(reach)), high.Max(s.Centre.Add(reach))
	}
	along := &Vec{X: 1}
	if size := high.Sub(low); size.Z > size.X {
		along = &Vec{Z: 1}
	}
	slices.SortFunc(spheres, func(a, b *Sphere) int { return cmp.Compare(a.Centre.Dot(along), b.Centre.Dot(along)) })
	half := len(spheres) / 2
	return &Pair{*low, *high, group(spheres[:half]), group(spheres[half:])}
}
