// Panics that reach the host after deferred calls have run, recovered others, or raised them again.
package unwinding

import (
	"errors"
	"runtime"
	"testing"

	"programs/same"

	"github.com/gokernel/gokernel"
)

type Refusal struct {
	Code  int
	Cause error
}

var ErrClosed = errors.New("closed")

func swallow() {
	defer func() { _ = recover() }()
	panic(Refusal{Code: -1})
}

func fail(mode int, table []int) (n int) {
	defer func() { n++ }()
	switch mode {
	case 1:
		defer swallow()
		panic(Refusal{mode, ErrClosed})
	case 2:
		defer func() { panic(recover()) }()
		return table[len(table)+mode]
	case 3:
		defer func() { n /= mode - 3 }()
		panic("replaced")
	case 4:
		for range 3 {
			defer swallow()
		}
		panic("constant")
	case 5:
		var nothing error
		panic(nothing)
	case 6:
		defer swallow()
		return table[-mode]
	case 7:
		var missing func()
		defer missing()
	}
	return table[0]
}

//gokernel:parallel
func Fail(out, modes, table []int) {
	for i, mode := range modes {
		out[i] = fail(mode, table)
	}
}

func Check(t *testing.T) {
	var values []any
	for mode := 1; mode <= 7; mode++ {
		modes, table := make([]int, 300), []int{41}
		modes[200], modes[201] = mode, 8-mode
		got, want := make([]int, 300), make([]int, 300)
		err := FailKernel(t.Context(), got, modes, table)
		same.Panic(t, err, func() { Fail(want, modes, table) })
		same.Bits(t, got[:200], want[:200])
		values = append(values, err.(*gokernel.PanicError).Value)
	}
	if values[0] != (Refusal{1, ErrClosed}) || values[3] != "constant" {
		t.Errorf("the values are %v", values)
	}
	if _, ok := values[1].(runtime.Error); !ok {
		t.Errorf("a run-time error came back as a %T", values[1])
	}
	if _, ok := values[4].(*runtime.PanicNilError); !ok {
		t.Errorf("panic(nil) came back as a %T", values[4])
	}
}
