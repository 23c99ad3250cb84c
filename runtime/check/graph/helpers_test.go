package graph

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/gokernel/gokernel/runtime/plan"
)

func root[T any](name string, v T) Root { return Root{name, reflect.ValueOf(&v).Elem()} }

func take[T any](t *testing.T, c plan.Conduct, v T) *Snapshot {
	t.Helper()
	s, err := Take(&c, []Root{root("v", v)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// onCopy runs f on a new world's argument.
func onCopy[T any](s *Snapshot, original *World, f func(T)) *World {
	return s.Run(original, func(w *World) { f(w.Args[0].Interface().(T)) })
}

// difference runs stub on v and plain on a copy.
func difference[T any](t *testing.T, l Leniency, v T, stub, plain func(T)) string {
	t.Helper()
	s := take(t, plan.Conduct{Reslices: true}, v)
	stub(v)
	got := s.Original()
	return spell(Compare(got, onCopy(s, got, plain), l))
}

func spell(d *Difference) string {
	if d == nil {
		return ""
	}
	return fmt.Sprintf("%s: %s, not %s", d.Path, d.Got, d.Want)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

type variables []plan.Variable

func (v variables) List() []plan.Variable { return v }

// naming is the conduct of a function that names only these fields of this package's structs.
func naming(fields ...string) plan.Conduct {
	return plan.Conduct{Packages: []string{reflect.TypeFor[Root]().PkgPath()}, Fields: fields}
}
