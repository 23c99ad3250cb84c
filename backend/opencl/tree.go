package opencl

import (
	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// A stmt is a statement of C.
type stmt interface {
	// bodies are the lists of statements directly inside it.
	bodies() [][]stmt
}

type (
	// An action computes a value, or has an effect.
	action struct {
		leaf
		value *ir.Value
	}

	// A move sets a phi.
	move struct {
		leaf
		emit.Move
	}

	// A label starts a block. It is printed only if a goto names it.
	label struct {
		leaf
		used bool
		name string
	}

	// A jump is break, continue, return or goto.
	jump struct {
		leaf
		keyword string
		to      *label
		results *ir.Value // the Return, if it has operands
	}

	choice struct {
		test
		then, otherwise []stmt
	}

	loop struct {
		while *test // nil for a loop that only its body leaves
		body  []stmt
	}
)

// A test is the condition of a Branch, or its opposite.
type test struct {
	branch  *ir.Value
	negated bool
}

func (t test) opposite() test { return test{t.branch, !t.negated} }

type leaf struct{}

func (leaf) bodies() [][]stmt      { return nil }
func (c *choice) bodies() [][]stmt { return [][]stmt{c.then, c.otherwise} }
func (l *loop) bodies() [][]stmt   { return [][]stmt{l.body} }

// newChoice is an if statement at the end of a list. An arm that jumps away needs no else after it.
func newChoice(t test, then, otherwise []stmt) []stmt {
	guardsOtherwise := jumps(otherwise) && (!jumps(then) || size(otherwise) < size(then))
	if len(then) == 0 || guardsOtherwise {
		t, then, otherwise = t.opposite(), otherwise, then
	}
	switch {
	case len(then) == 0:
		return nil
	case jumps(then):
		return append([]stmt{&choice{test: t, then: then}}, otherwise...)
	}
	return []stmt{&choice{t, then, otherwise}}
}

// newLoop makes a while loop of a body that starts by breaking on a condition.
func newLoop(body []stmt) *loop {
	if c := only[*choice](body[:min(1, len(body))]); c != nil && len(c.otherwise) == 0 {
		if j := only[*jump](c.then); j != nil && j.keyword == "break" {
			return &loop{new(c.opposite()), body[1:]}
		}
	}
	return &loop{nil, body}
}

// only is the statement of a list that has one, of type S, and otherwise nil.
func only[S stmt](list []stmt) (s S) {
	if len(list) == 1 {
		s, _ = list[0].(S)
	}
	return s
}

// jumps reports whether list ends in a jump.
func jumps(list []stmt) bool { return only[*jump](list[max(0, len(list)-1):]) != nil }

func size(list []stmt) int {
	n := len(list)
	for _, s := range list {
		for _, body := range s.bodies() {
			n += size(body)
		}
	}
	return n
}

// height is how deep list is indented. A chain of else if stays at one level.
func height(list []stmt) int {
	h := 0
	for _, s := range list {
		for i, body := range s.bodies() {
			if i == 1 && only[*choice](body) != nil {
				h = max(h, height(body))
			} else {
				h = max(h, height(body)+1)
			}
		}
	}
	return h
}
