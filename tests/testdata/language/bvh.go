// Ray casting by recursive descent through a bounding volume hierarchy: a balanced one,
// and one grown an object at a time, which is 300 levels deep.
package bvh // large

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

type Vec [3]float64

func (a Vec) Sub(b Vec) Vec     { return Vec{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a Vec) Dot(b Vec) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

type Ray struct{ From, Dir Vec }

type Sphere struct {
	Center Vec
	Radius float64
}

type Hit struct {
	T      float64
	Sphere *Sphere
}

type Node struct {
	Lo, Hi      Vec
	Left, Right *Node
	Sphere      *Sphere
}

func (n *Node) crosses(r Ray, far float64) bool {
	near := 0.0
	for k := range 3 {
		t0, t1 := (n.Lo[k]-r.From[k])/r.Dir[k], (n.Hi[k]-r.From[k])/r.Dir[k]
		near, far = max(near, min(t0, t1)), min(far, max(t0, t1))
	}
	return near <= far
}

func (n *Node) nearest(r Ray, best Hit) Hit {
	if !n.crosses(r, best.T) {
		return best
	}
	if n.Sphere == nil {
		return n.Right.nearest(r, n.Left.nearest(r, best))
	}
	oc := r.From.Sub(n.Sphere.Center)
	a, b, c := r.Dir.Dot(r.Dir), oc.Dot(r.Dir), oc.Dot(oc)-n.Sphere.Radius*n.Sphere.Radius
	if d := b*b - a*c; d >= 0 {
		if t := (-b - math.Sqrt(d)) / a; t > 0 && t < best.T {
			return Hit{t, n.Sphere}
		}
	}
	return best
}

//gokernel:parallel dims=2
func Cast(root *Node, width, height int) []Hit {
	hits := make([]Hit, width*height)
	for y := range height {
		for x := range width {
			dir := Vec{float64(x)/float64(width) - 0.5, float64(y)/float64(height) - 0.5, 1}
			hits[y*width+x] = root.nearest(Ray{Vec{0, 0, -25}, dir}, Hit{T: math.Inf(1)})
		}
	}
	return hits
}

func join(a, b *Node) *Node {
	n := &Node{Left: a, Right: b}
	for k := range 3 {
		n.Lo[k], n.Hi[k] = min(a.Lo[k], b.Lo[k]), max(a.Hi[k], b.Hi[k])
	}
	return n
}

func split(leaves []*Node, axis int) *Node {
	if len(leaves) == 1 {
		return leaves[0]
	}
	slices.SortFunc(leaves, func(a, b *Node) int { return cmp.Compare(a.Lo[axis], b.Lo[axis]) })
	half, next := len(leaves)/2, (axis+1)%3
	return join(split(leaves[:half], next), split(leaves[half:], next))
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	var leaves []*Node
	for range 300 {
		c, d := Vec{20*r.Float64() - 10, 20*r.Float64() - 10, 10 * r.Float64()}, 0.3+r.Float64()
		leaves = append(leaves, &Node{Lo: c.Sub(Vec{d, d, d}), Hi: c.Sub(Vec{-d, -d, -d}), Sphere: &Sphere{c, d}})
	}
	grown := leaves[0]
	for _, leaf := range leaves[1:] {
		grown = join(grown, leaf)
	}
	for _, root := range []*Node{split(leaves, 0), grown} {
		want := Cast(root, 48, 36)
		got, err := CastKernel(t.Context(), root, 48, 36)
		same.OK(t, err)
		same.Bits(t, got, want)
		if !slices.Equal(got, want) {
			t.Fatal("hits point at copies of the scene's spheres")
		}
	}
}
