package main

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/demotest"
	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesAgree(t *testing.T) {
	if _, err := job(newScene(200), 61).Race(t.Output(), testenv.Devices(t)); err != nil {
		t.Fatal(err)
	}
}

func TestTheTreeFindsTheNearestSphere(t *testing.T) {
	var spheres []*Sphere
	for _, z := range []float64{9, 5, -4, 7} {
		spheres = append(spheres, &Sphere{Centre: Vec{Z: z}, Radius: 1})
	}
	nearest := spheres[1]
	surface, distance := group(spheres).Hit(newRay(&Vec{}, &Vec{Z: 1}), math.Inf(1))
	if surface != nearest || distance != 4 {
		t.Errorf("hit %v at %g, want %v at 4", surface, distance, nearest)
	}
}

func BenchmarkRender(b *testing.B) { demotest.AgainstCPU(b, job(newScene(3500), 4096)) }
