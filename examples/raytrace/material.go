package main

// A Material says what colour a ray brings back from a point, after at most so many reflections.
type Material interface {
	Shade(s *Scene, r *Ray, p, normal *Vec, bounces int) *Vec
}

// Matte scatters the sun's light evenly.
type Matte struct{ Texture Texture }

func (m Matte) Shade(s *Scene, _ *Ray, p, normal *Vec, _ int) *Vec {
	const ambient = 0.25
	light := ambient
	if facing := normal.Dot(&s.Sun); facing > 0 {
		if blocker, _ := s.hit(newRay(p, &s.Sun)); blocker == nil {
			light += (1 - ambient) * facing
		}
	}
	return m.Texture.Colour(p).Scale(light)
}

// Polished lays a reflection over another material.
type Polished struct {
	Base  Material
	Shine float64
}

func (m *Polished) Shade(s *Scene, r *Ray, p, normal *Vec, bounces int) *Vec {
	own := m.Base.Shade(s, r, p, normal, bounces)
	if bounces == 0 {
		return own
	}
	reflected := newRay(p, r.Dir.Sub(normal.Scale(2*r.Dir.Dot(normal))))
	return own.Scale(1 - m.Shine).Add(s.trace(reflected, bounces-1).Scale(m.Shine))
}

// A Texture gives each point a colour.
type Texture interface{ Colour(p *Vec) *Vec }

// Paint is one colour everywhere.
type Paint Vec

func (c Paint) Colour(*Vec) *Vec { return &Vec{c.X, c.Y, c.Z} }

// Mandelbrot draws that set on the ground.
type Mandelbrot struct {
	Scale float64
	Steps int
}

func (m Mandelbrot) Colour(p *Vec) *Vec {
	var z complex128
	c := complex(p.X*m.Scale-0.7, p.Z*m.Scale)
	for n := range m.Steps {
		if z = z*z + c; real(z)*real(z)+imag(z)*imag(z) > 4 {
			band := float64(n%12) / 12
			return &Vec{0.9 - 0.6*band, 0.8 - 0.3*band, 0.4 + 0.5*band}
		}
	}
	return &Vec{0.08, 0.08, 0.15}
}
