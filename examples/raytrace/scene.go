package main

import (
	"image/color"
	"math"
	"math/rand/v2"
)

// A Scene is shapes under a sun, seen from an eye that looks at the origin along the plane X = 0.
type Scene struct {
	Shapes   []Shape
	Sun, Eye Vec
	Bounces  int
}

// Render fills a square picture, row by row.
//
//gokernel:parallel dims=2
func (s *Scene) Render(size int, pixels []color.RGBA) {
	ahead := s.Eye.Scale(-1).Unit()
	right, up := &Vec{X: 1}, &Vec{Y: ahead.Z, Z: -ahead.Y}
	for y := range size {
		for x := range size {
			u, v := (float64(x)+0.5)/float64(size)-0.5, 0.5-(float64(y)+0.5)/float64(size)
			c := s.trace(newRay(&s.Eye, ahead.Add(right.Scale(u)).Add(up.Scale(v)).Unit()), s.Bounces)
			pixels[y*size+x] = color.RGBA{R: brightness(c.X), G: brightness(c.Y), B: brightness(c.Z), A: 255}
		}
	}
}

func brightness(light float64) uint8 { return uint8(255 * math.Sqrt(min(light, 1))) }

func (s *Scene) trace(r *Ray, bounces int) *Vec {
	surface, distance := s.hit(r)
	if surface == nil {
		height := max(r.Dir.Y, 0)
		return &Vec{0.8 - 0.6*height, 0.85 - 0.4*height, 1}
	}
	p := r.At(distance)
	normal, material := surface.At(p)
	return material.Shade(s, r, p, normal, bounces)
}

func (s *Scene) hit(r *Ray) (first Surface, distance float64) {
	distance = math.Inf(1)
	for _, shape := range s.Shapes {
		if surface, d := shape.Hit(r, distance); surface != nil {
			first, distance = surface, d
		}
	}
	return first, distance
}

// newScene sets spheres on a sunflower's spiral, where none touches another.
func newScene(count int) *Scene {
	random, turn := rand.New(rand.NewPCG(1, 2)), math.Pi*(3-math.Sqrt(5))
	spheres := make([]*Sphere, count)
	for i := range spheres {
		var material Material = Matte{Paint{random.Float64(), random.Float64(), random.Float64()}}
		if random.IntN(3) > 0 {
			material = &Polished{material, 0.3 + 0.6*random.Float64()}
		}
		radius, reach := 0.25+0.4*random.Float64(), math.Sqrt(float64(i))
		sin, cos := math.Sincos(turn * float64(i))
		spheres[i] = &Sphere{Vec{reach * cos, radius + 2*random.Float64(), reach * sin}, radius, material}
	}
	extent := math.Sqrt(float64(count)) + 2
	ground := &Ground{&Polished{Matte{Mandelbrot{Scale: 1.5 / extent, Steps: 100}}, 0.2}}
	return &Scene{
		Shapes: []Shape{ground, group(spheres)},
		Sun:    *(&Vec{-1, 2, -1}).Unit(), Eye: Vec{Y: 0.6 * extent, Z: -1.2 * extent}, Bounces: 5,
	}
}
