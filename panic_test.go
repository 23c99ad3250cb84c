package gokernel_test

import (
	"errors"
	"io"
	"testing"

	"github.com/gokernel/gokernel"
)

func TestPanicError(t *testing.T) {
	err := &gokernel.PanicError{Value: 42, Func: "blas.Saxpy", File: "saxpy.go", Line: 7}
	if got, want := err.Error(), "gokernel: blas.Saxpy: panic at saxpy.go:7: 42"; got != want || err.Unwrap() != nil {
		t.Errorf("got %q, which wraps %v; want %q", got, err.Unwrap(), want)
	}
	if err.Value = io.EOF; !errors.Is(err, io.EOF) {
		t.Errorf("%v does not wrap its value", err)
	}
}
