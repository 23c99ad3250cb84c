package main

import (
	"image/color"
	"math"
	"testing"

	"github.com/gokernel/gokernel"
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

// BenchmarkRender times whole calls after the first, on the CPU path and on each device.
func BenchmarkRender(b *testing.B) {
	const size = 4096
	scene, pixels := newScene(3500), make([]color.RGBA, size*size)
	var onCPU float64
	for _, device := range append([]string{"cpu"}, testenv.Devices(b)...) {
		if device == "cpu" && onCPU != 0 {
			continue
		}
		b.Run(device, func(b *testing.B) {
			render := func() {
				if err := scene.RenderKernel(gokernel.WithDevice(b.Context(), device), size, pixels); err != nil {
					b.Fatal(err)
				}
			}
			render()
			for b.Loop() {
				render()
			}
			seconds := b.Elapsed().Seconds() / float64(b.N)
			if device == "cpu" {
				onCPU = seconds
			}
			b.ReportMetric(onCPU/seconds, "×cpu")
		})
	}
}
