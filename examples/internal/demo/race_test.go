package demo

import (
	"context"
	"io"
	"strings"
	"testing"
)

func TestRaceNoticesADifference(t *testing.T) {
	job := Job[int]{
		Size:  3,
		Plain: func(out []int) { out[2] = 7 },
		Stub:  func(_ context.Context, out []int) error { out[2] = 8; return nil },
	}
	if _, err := job.Race(io.Discard, []string{"cpu"}); err == nil || !strings.Contains(err.Error(), "on cpu, element 2 is 8") {
		t.Errorf("got %v", err)
	}
}
