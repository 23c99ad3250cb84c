package main

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesFindTheChord(t *testing.T) {
	spectrum, err := job(chord(300)).Race(t.Output(), testenv.Devices(t))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"frequency 18 has strength 1.000", "frequency 37 has strength 0.500", "frequency 100 has strength 0.333"}
	if got := tones(spectrum); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
