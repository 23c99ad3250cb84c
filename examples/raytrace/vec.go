package main

import "math"

// A Vec is a point, a direction or a colour. Its methods allocate their results.
type Vec struct{ X, Y, Z float64 }

func (v *Vec) Add(w *Vec) *Vec      { return &Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }
func (v *Vec) Sub(w *Vec) *Vec      { return &Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }
func (v *Vec) Mul(w *Vec) *Vec      { return &Vec{v.X * w.X, v.Y * w.Y, v.Z * w.Z} }
func (v *Vec) Min(w *Vec) *Vec      { return &Vec{min(v.X, w.X), min(v.Y, w.Y), min(v.Z, w.Z)} }
func (v *Vec) Max(w *Vec) *Vec      { return &Vec{max(v.X, w.X), max(v.Y, w.Y), max(v.Z, w.Z)} }
func (v *Vec) Scale(k float64) *Vec { return &Vec{k * v.X, k * v.Y, k * v.Z} }
func (v *Vec) Dot(w *Vec) float64   { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }
func (v *Vec) Unit() *Vec           { return v.Scale(1 / math.Sqrt(v.Dot(v))) }

// A Ray starts at a point and has a direction of length 1.
type Ray struct {
	From, Dir Vec
	inverse   Vec // of each part of Dir
}

func newRay(from, dir *Vec) *Ray { return &Ray{*from, *dir, Vec{1 / dir.X, 1 / dir.Y, 1 / dir.Z}} }

// At is the point at this distance.
func (r *Ray) At(distance float64) *Vec { return r.From.Add(r.Dir.Scale(distance)) }
