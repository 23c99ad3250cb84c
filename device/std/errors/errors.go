// Package errors has Is and As without reflection.
//
// This package is part of the compiler and is not offered for import.
package errors

// isComparable reports whether == works on the dynamic type of err.
func isComparable(err error) bool

// Is replaces the function of that name.
func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	canCompare := isComparable(target)
	for t := (tree{at: err}); t.at != nil; t.advance() {
		if canCompare && t.at == target {
			return true
		}
		if matcher, ok := t.at.(interface{ Is(error) bool }); ok && matcher.Is(target) {
			return true
		}
	}
	return false
}

// A Target is the second operand of As.
type Target[T any] struct{ to *T }

// As has the target twice: in p, and as the caller gave it.
func (p Target[T]) As(err error, target any) bool {
	if p.to == nil {
		return Misused(err, NotPointer)
	}
	for t := (tree{at: err}); t.at != nil; t.advance() {
		if found, ok := t.at.(T); ok {
			*p.to = found
			return true
		}
		if matcher, ok := t.at.(interface{ As(any) bool }); ok && matcher.As(target) {
			return true
		}
	}
	return false
}

// What As panics with for a target that it cannot use.
const (
	NoTarget   = "errors: target cannot be nil"
	NotPointer = "errors: target must be a non-nil pointer"
	NotError   = "errors: *target must be interface or implement error"
)

// Misused is As for such a target.
func Misused(err error, complaint string) bool {
	if err != nil {
		panic(complaint)
	}
	return false
}

// A tree is a walk through the errors that one wraps, each before its causes. Recursion would cost the kernel a stack.
type tree struct {
	at      error
	waiting *siblings
}

type siblings struct {
	errs  []error
	outer *siblings
}

func (t *tree) advance() {
	switch wrapper := t.at.(type) {
	case interface{ Unwrap() error }:
		t.at = wrapper.Unwrap()
	case interface{ Unwrap() []error }:
		t.at, t.waiting = nil, &siblings{wrapper.Unwrap(), t.waiting}
	default:
		t.at = nil
	}
	for t.at == nil && t.waiting != nil {
		if s := t.waiting; len(s.errs) > 0 {
			t.at, s.errs = s.errs[0], s.errs[1:]
		} else {
			t.waiting = s.outer
		}
	}
}
