package format_test

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/frontend/format"
)

// Package lower compares what the pieces print with package fmt.

func TestTextsAreJoined(t *testing.T) {
	got := format.Parse("100%% of %v, %d%", 1).Pieces
	want := []format.Piece{
		{Text: "100% of ", Operand: format.None},
		format.Plain(0),
		{Text: ", %!d(MISSING)%!(NOVERB)", Operand: format.None},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOperands(t *testing.T) {
	for text, want := range map[string]int{"": 0, "100%%": 0, "%d of %s": 2, "%*.*f": 3, "%[3]d %[1]d %d": 3, "%[0]d": 0} {
		if got := format.Operands(text); got != want {
			t.Errorf("%q is for %d operands, want %d", text, got, want)
		}
	}
}
