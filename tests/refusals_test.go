package tests

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/generate"
)

func TestRefusals(t *testing.T) {
	list := programs(t, true)
	_, err := generate.Run(string(newModule(t, list)), "./...")
	all, ok := errors.AsType[diag.List](err)
	if !ok {
		t.Fatalf("got %v, want refusals", err)
	}
	for _, p := range list {
		t.Run(p.name, func(t *testing.T) {
			problems := slices.DeleteFunc(slices.Clone(all), func(d diag.Problem) bool { return d.Pos.Filename != p.file() })
			if len(problems) == 0 {
				t.Fatal("it is not refused")
			}
			for i, line := range strings.Split(p.source, "\n") {
				here := slices.DeleteFunc(slices.Clone(problems), func(d diag.Problem) bool { return d.Pos.Line != i+1 })
				_, marker, marked := strings.Cut(line, "// refuse")
				if !marked && len(here) > 0 {
					t.Errorf("refused at a line that is not marked: %v", here)
				}
				if want, ok := strings.CutPrefix(marker, ": "); ok && !strings.Contains(here.Error(), want) {
					t.Errorf("line %d: got %q, want %q", i+1, here.Error(), want)
				}
			}
		})
	}
}
