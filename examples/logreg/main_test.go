package main

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/demotest"
	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesFindTheWeights(t *testing.T) {
	const width = 5
	weights, err := job(draw(20_001, width), 20, new(float64)).Race(t.Output(), testenv.Devices(t))
	if err != nil {
		t.Fatal(err)
	}
	for j, want := range truth(width) {
		if math.Abs(weights[j]-want) > 0.1 {
			t.Errorf("weight %d is %.3f, want about %.3f", j, weights[j], want)
		}
	}
}

func BenchmarkFit(b *testing.B) { demotest.AgainstCPU(b, job(draw(1<<22, 32), 100, new(float64))) }
