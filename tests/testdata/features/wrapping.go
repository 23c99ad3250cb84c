// Errors that kernels wrap are those of packages fmt and errors, and Is and As look through them on either side.
package wrapping

import (
	"errors"
	"fmt"
	"testing"

	"programs/same"
)

var ErrFull, ErrLate = errors.New("full"), errors.New("late")

type Code int

func (c Code) Error() string        { return fmt.Sprintf("code %d", int(c)) }
func (c Code) Is(target error) bool { return c > 2 && target == ErrLate }
func (c Code) Temporary() bool      { return c%2 == 0 }

type List []error

func (List) Error() string     { return "list" }
func (l List) Unwrap() []error { return l }

//gokernel:parallel
func Make(out []error) {
	for i := range out {
		switch i % 6 {
		case 1:
			out[i] = fmt.Errorf("slot %d: %v", i, ErrFull)
		case 2:
			out[i] = fmt.Errorf("slot %d: %w", i, ErrFull)
		case 3:
			out[i] = fmt.Errorf("%[2]w after %[1]w", Code(i), ErrFull)
		case 4:
			out[i] = errors.Join(List{nil, ErrLate}, fmt.Errorf("%w", Code(i)))
		case 5:
			out[i] = List{List{}, Code(1)}
		}
	}
}

type Verdict struct {
	Full, Late, List, Temporary bool
	Code, Again                 Code
	Inner                       error
}

//gokernel:parallel
func Judge(out []Verdict, errs []error) {
	for i, err := range errs {
		v := Verdict{Full: errors.Is(err, ErrFull), Late: errors.Is(err, ErrLate), List: errors.Is(err, List{}), Inner: errors.Unwrap(err)}
		var temporary interface{ Temporary() bool }
		v.Temporary = errors.As(err, &temporary) && temporary.Temporary()
		errors.As(err, &v.Code)
		v.Again, _ = errors.AsType[Code](err)
		out[i] = v
	}
}

func Check(t *testing.T) {
	got, want := make([]error, 12), make([]error, 12)
	same.OK(t, MakeKernel(t.Context(), got))
	Make(want)
	same.Bits(t, got, want)

	verdicts, expected := make([]Verdict, 12), make([]Verdict, 12)
	same.OK(t, JudgeKernel(t.Context(), verdicts, got))
	Judge(expected, want)
	same.Bits(t, verdicts, expected)
}
