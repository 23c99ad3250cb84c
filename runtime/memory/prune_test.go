package memory

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
)

func isKept[T any](p *T) bool { return new(Scope).Residence(nil, unsafe.Pointer(p), 1).Kept }

func TestUnlinkedRowsAreFetchedAndReleased(t *testing.T) {
	r, a, b := newRig(t), make([]int64, 4), make([]int64, 4)
	rows := make([][]int64, 2)
	keep(t, rows)
	rows[0], rows[1] = a, b
	r.run(func(*Stage) {}, rootOf(r, rows, read))
	r.incrementAll(a)
	r.incrementAll(b)
	r.run(func(s *Stage) {
		for word := range driver.Addr(3) {
			r.fake.Store(s.Addr(0)+wordSize*word, 0)
		}
	}, rootOf(r, rows, write))
	wantAll(t, a, 1)
	wantAll(t, b, 0)

	var first, last Scope
	first.Relinks(startOf(rows), 1)
	last.Relinks(startOf(rows), 1)
	rows[1] = nil
	want(t, "Close", first.Close(), nil)
	want(t, "kept while another call uses the rows", isKept(&b[0]), true)
	want(t, "Close", last.Close(), nil)
	wantAll(t, b, 1)
	want(t, "kept", isKept(&a[0]) || isKept(&b[0]), false)
}

func TestRowsThatKeepFoundStay(t *testing.T) {
	r, a := newRig(t), make([]int64, 4)
	rows := [][]int64{a}
	keep(t, rows)
	r.incrementAll(a)
	var scope Scope
	scope.Relinks(startOf(rows), 1)
	rows[0] = nil
	want(t, "Close", scope.Close(), nil)
	want(t, "kept", isKept(&a[0]), true)
	wantAll(t, a, 0)
}

func TestPruningLooksBehindInterfaces(t *testing.T) {
	r, a, b := newRig(t), new([4]int64), new([4]int64)
	held := []any{a, b}
	keep(t, held)
	root, types := rootOf(r, held, read), []marshal.Type{r.types.Type(reflect.TypeOf(a))}
	var scope Scope
	r.loopOf(&scope, marshal.Schema{Shapes: r.types.Shapes, Types: types, ScalarStores: true}, func(*Stage) {}, root)
	scope.Relinks(startOf(held), 1)
	held[0] = nil
	want(t, "Close", scope.Close(), nil)
	want(t, "kept", [2]bool{isKept(a), isKept(b)}, [2]bool{false, true})
}
