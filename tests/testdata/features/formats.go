// Package fmt in kernels: the verbs that need strconv's tables, methods, operands of unknown type, and the families besides Sprint.
package formats

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"programs/same"
)

type Unit int

func (u Unit) String() string { return [...]string{"m", "kg", "µs"}[u] }

type Site struct{ Name string }

func (s *Site) String() string { return "at " + s.Name }

type Reading struct {
	Value float64
	Unit  Unit
	Site  *Site
	Note  string
	Fault error
}

//gokernel:parallel
func Report(out []string, readings []Reading) {
	for i, r := range readings {
		var line strings.Builder
		fmt.Fprintf(&line, "%03d|%-*.2f|%.30g|%4s|%v|", i, 9+i, r.Value, r.Value, r.Unit, r.Site)
		tail := fmt.Appendf([]byte("note="), "%q %#U % x %v", r.Note, '語'+i, []byte(r.Note), r.Fault)
		out[i] = fmt.Sprint(line.String(), i, i > 1, string(tail))
	}
}

func kind(i int) any { return [...]any{nil, i, "text", Unit(1), []any{int8(-1), true}}[i%5] }

//gokernel:parallel
func Join(out []string) {
	for i := range out {
		operands := []any{kind(i), kind(i / 5)}
		out[i] = fmt.Sprint(operands...) + fmt.Sprintf("%[2]T %5[1]d", operands...)
	}
}

func Check(t *testing.T) {
	readings := []Reading{
		{0.1, 0, &Site{"pier"}, "", nil},
		{-1e21, 2, nil, "tab\t語\xff", errors.New("drift")},
		{math.Inf(1), 1, &Site{}, "\u00ad", fmt.Errorf("probe: %w", errors.ErrUnsupported)},
	}
	got, want := make([]string, 25), make([]string, 25)
	same.OK(t, ReportKernel(t.Context(), got, readings))
	Report(want, readings)
	same.Bits(t, got, want)

	same.OK(t, JoinKernel(t.Context(), got))
	Join(want)
	same.Bits(t, got, want)
}
