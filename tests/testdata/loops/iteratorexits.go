// A kernel loop is left from inside a range over an iterator that has work to do after its last yield.
package iteratorexits // in order

import (
	"errors"
	"iter"
	"testing"

	"programs/same"
)

type task struct{ id, state int }

const (
	open = iota + 1
	closed
	failed
)

func (t *task) steps() iter.Seq[int] {
	return func(yield func(int) bool) {
		t.state = open
		yield(t.id)
		t.state = closed
	}
}

//gokernel:parallel
func Read(tasks []task, bad int) int {
	for i := range tasks {
		for v := range tasks[i].steps() {
			if v == bad {
				return tasks[bad].state
			}
		}
	}
	return 0
}

//gokernel:parallel
func Write(tasks []task, bad int) {
	for i := range tasks {
		for v := range tasks[i].steps() {
			if v == bad {
				tasks[i].state = failed
				return
			}
		}
	}
}

var errBad = errors.New("bad")

// Find needs no order, since it leaves with plain values.
//
//gokernel:parallel
func Find(tasks []task, bad int) (at int, err error) {
	for i := range tasks {
		for v := range tasks[i].steps() {
			if v == bad {
				at = i
				return at, errBad
			}
		}
	}
	return -1, nil
}

func fresh() []task {
	tasks := make([]task, 300)
	for i := range tasks {
		tasks[i].id = i
	}
	return tasks
}

func Check(t *testing.T) {
	const bad = 250
	same.Parallel(t, func() error {
		at, err := FindKernel(t.Context(), fresh(), bad)
		same.Bits(t, []any{at, err}, []any{bad, errBad})
		return nil
	})
	t.Run("read", func(t *testing.T) {
		got, err := ReadKernel(t.Context(), fresh(), bad)
		same.OK(t, err)
		same.Bits(t, got, Read(fresh(), bad))
	})
	t.Run("write", func(t *testing.T) {
		got, want := fresh(), fresh()
		same.OK(t, WriteKernel(t.Context(), got, bad))
		Write(want, bad)
		same.Bits(t, got[bad].state, want[bad].state)
	})
}
