package main

import (
	"image/color"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesAgree(t *testing.T) {
	if _, err := job(67, 2000).Race(t.Output(), testenv.Devices(t)); err != nil {
		t.Fatal(err)
	}
}

func TestKnownOrbits(t *testing.T) {
	const limit = 50
	for c, want := range map[complex128]int32{0: limit, -2: limit, 1i: limit, 1: 3, 3: 1} {
		if got := escape(real(c), imag(c), limit); got != want {
			t.Errorf("%v escapes in %d steps, want %d", c, got, want)
		}
	}
}

func TestOnlyTheSetIsBlack(t *testing.T) {
	picture, black := paint([]int32{1, 9, 3, 4}, 2, 9), color.RGBA{A: 255}
	if picture.At(1, 0) != black || picture.At(0, 1) == black {
		t.Errorf("inside is %v and outside is %v", picture.At(1, 0), picture.At(0, 1))
	}
}
