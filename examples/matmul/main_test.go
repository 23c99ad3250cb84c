package main

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesAgree(t *testing.T) {
	if _, err := job[float32](45).Race(t.Output(), testenv.Devices(t)); err != nil {
		t.Error("float32:", err)
	}
	if _, err := job[float64](45).Race(t.Output(), testenv.Devices(t)); err != nil {
		t.Error("float64:", err)
	}
}

func TestKnownProduct(t *testing.T) {
	got, want := make([]float64, 4), []float64{19, 22, 43, 50}
	Multiply(2, []float64{1, 2, 3, 4}, []float64{5, 6, 7, 8}, got)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
