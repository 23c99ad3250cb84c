package blank

import (
	"bytes"
	"runtime"
	"testing"
)

func TestWipeClearsItsBytesAndNoOthers(t *testing.T) {
	const size = 1 << 18
	for _, c := range [][2]int{{0, size}, {1, size - 1}, {4095, 70_001}, {100, 200}, {8192, 8192}} {
		b := bytes.Repeat([]byte{7}, size)
		want := bytes.Clone(b)
		clear(want[c[0]:c[1]])
		if wipe(b[c[0]:c[1]]); !bytes.Equal(b, want) {
			t.Errorf("wiping %v went wrong", c)
		}
	}
}

func TestReusedMemoryIsZero(t *testing.T) {
	const size = 1<<22 + 24
	for range 4 {
		b := Bytes(size)
		if zeros := bytes.Count(b, []byte{0}); zeros != size {
			t.Fatalf("%d zeros, want %d", zeros, size)
		}
		copy(b, bytes.Repeat([]byte{7}, size))
		runtime.GC()
	}
}
