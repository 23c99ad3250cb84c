package main

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesAgree(t *testing.T) {
	records, nominal := simulate(50_001, 37)
	if _, _, err := process(t.Output(), testenv.Devices(t), records, nominal); err != nil {
		t.Fatal(err)
	}
}

func TestKnownAnswer(t *testing.T) {
	records := []Record{{Raw: 4}, {Raw: 8, Sensor: 1}, {Raw: 4}, {Raw: 99, Sensor: 1, Faulty: true}, {Raw: 6}}
	summaries, changed, err := process(t.Output(), testenv.Devices(t), records, []float32{2, 16})
	if err != nil {
		t.Fatal(err)
	}
	if want := []Summary{{2, 3, 7, 12}, {0.5, 0.5, 0.5, 0.5}}; !slices.Equal(summaries, want) {
		t.Errorf("summaries: got %v, want %v", summaries, want)
	}
	if want := []Reading{{Value: 3, Valid: true}}; !slices.Equal(changed, want) {
		t.Errorf("changes: got %v, want %v", changed, want)
	}
}
