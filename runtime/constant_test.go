package runtime

import (
	"testing"
	"unsafe"
)

func TestConstantsAreAligned(t *testing.T) {
	const text = "a table of words, wherever the linker has put it"
	for start := range 9 {
		constant := text[start:]
		data := constantData(&constant)
		if got := unsafe.String((*byte)(data), len(constant)); got != constant || uintptr(data)%8 != 0 {
			t.Errorf("got %q at %p, want %q at a multiple of 8", got, data, constant)
		}
		if constantData(&constant) != data {
			t.Error("it is copied again")
		}
	}
}
