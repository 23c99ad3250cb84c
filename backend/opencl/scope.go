package opencl

import (
	"slices"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// declarations gives each variable the least scope that holds all its mentions:
// it is declared at the first statement of that list that mentions it.
func (p *printer) declarations(body []stmt) map[stmt][]*emit.Variable {
	// A step is a statement and its list, which is known by its first element.
	type step struct{ first, at stmt }
	var order []*emit.Variable
	paths := map[*emit.Variable][]step{}

	var walk func(list []stmt, outer []step)
	walk = func(list []stmt, outer []step) {
		for _, s := range list {
			here := append(slices.Clip(outer), step{list[0], s})
			for _, v := range p.mentions(s) {
				path, seen := paths[v]
				if !seen {
					path, order = here, append(order, v)
				}
				shared := 0
				for shared < min(len(path), len(here)) && path[shared].first == here[shared].first {
					shared++
				}
				paths[v] = path[:shared]
			}
			for _, inner := range s.bodies() {
				walk(inner, here)
			}
		}
	}
	walk(body, nil)

	for _, param := range p.f.Params {
		delete(paths, p.vars.Of(param))
	}
	declared := map[stmt][]*emit.Variable{}
	for _, v := range order {
		if path, ok := paths[v]; ok {
			at := path[len(path)-1].at
			declared[at] = append(declared[at], v)
		}
	}
	return declared
}

// mentions lists the variables that s itself reads or sets.
func (p *printer) mentions(s stmt) []*emit.Variable {
	var list []*emit.Variable
	var root *ir.Value
	switch s := s.(type) {
	case *move:
		list = append(list, s.To, s.From)
	case *action:
		root = s.value
	case *jump:
		root = s.results
	case *choice:
		root = s.branch
	case *loop:
		if s.while != nil {
			root = s.while.branch
		}
	}
	if root != nil {
		for _, v := range append(p.folded.reads(root), root) {
			list = append(list, p.vars.Of(v))
		}
	}
	return slices.DeleteFunc(list, func(v *emit.Variable) bool { return v == nil })
}
