package main

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesAgreeOnUniformSamples(t *testing.T) {
	samples, err := job(NewTwister(300), 200_003).Race(t.Output(), testenv.Devices(t))
	if err != nil {
		t.Fatal(err)
	}
	if mean, variance := moments(samples); math.Abs(mean-1.0/2) > 0.003 || math.Abs(variance-1.0/12) > 0.001 {
		t.Errorf("mean %v and variance %v are not those of a uniform distribution", mean, variance)
	}
}
