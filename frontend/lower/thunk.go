package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// thunk makes up a function that has no Go source, and that tracebacks leave out. It takes
// and returns values as a translation does. Its body may end the last block itself, with a panic.
func (l *Lowerer) thunk(name string, params, results []types.Type, body func(f *function, args []value) []value) *ir.Func {
	f, args := l.declareThunk(name, params, results)
	f.Block = f.out.NewBlock()
	values := body(f, args)
	if f.hasEnded() {
		return f.out
	}
	var leaves value
	places := f.results
	for i, t := range results {
		if f.isLarge(t) {
			f.store(address{ptr: places[0]}, t, values[i])
			places = places[1:]
		} else {
			leaves = append(leaves, values[i]...)
		}
	}
	f.Return(leaves...)
	return f.out
}

func (l *Lowerer) declareThunk(name string, params, results []types.Type) (f *function, args []value) {
	out := &ir.Func{Name: name, Runtime: true}
	f = &function{
		Lowerer: l,
		Builder: ir.Builder{Func: out, Pos: &ir.Pos{Func: name, Hidden: true}},
		out:     out,
		name:    name,
		hidden:  true,
		values:  map[ssa.Value]value{},
		tuples:  map[ssa.Value][]value{},
		homes:   map[ssa.Value]address{},
	}
	for _, t := range params {
		args = append(args, f.parameter(t, ""))
	}
	for _, t := range results {
		if f.isLarge(t) {
			f.results = append(f.results, f.parameter(t, "")...)
			continue
		}
		for _, w := range f.leaves(t) {
			out.Results = append(out.Results, w.typ)
		}
	}
	return f, args
}

// callTyped calls a translation or a thunk, which has results of these types.
func (f *function) callTyped(callee *ir.Func, results []types.Type, args ...value) []value {
	var places value
	for _, t := range results {
		if f.isLarge(t) {
			places = append(places, f.temporary(t).ptr)
		}
	}
	return f.shareOut(results, f.Call(callee, append(slices.Concat(args...), places...)...), places)
}

// shareOut divides, among results of these types, the leaves that came back and the places of large values.
func (f *function) shareOut(results []types.Type, leaves, places value) (values []value) {
	for _, t := range results {
		from := &leaves
		if f.isLarge(t) {
			from = &places
		}
		n := len(f.carriers(t))
		values, *from = append(values, (*from)[:n:n]), (*from)[n:]
	}
	return values
}

func typesOf(tuple *types.Tuple) (list []types.Type) {
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}
