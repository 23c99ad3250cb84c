package opencl

import (
	"testing"

	"github.com/gokernel/gokernel/backend/internal/sample"
	"github.com/gokernel/gokernel/internal/golden"
)

// Package backend tests what the text means; this is for how it reads.
func TestGolden(t *testing.T) {
	text, err := Print(sample.Kernels(t))
	if err != nil {
		t.Fatal(err)
	}
	golden.Compare(t, "testdata/kernels.cl", text)
}
