package fmt

import "errors"

// For the host, these two are the types of the same names in Go's package fmt, so their fields must agree.

type wrapError struct {
	msg string
	err error
}

func (w *wrapError) Error() string { return w.msg }
func (w *wrapError) Unwrap() error { return w.err }

type wrapErrors struct {
	msg  string
	errs []error
}

func (w *wrapErrors) Error() string   { return w.msg }
func (w *wrapErrors) Unwrap() []error { return w.errs }

// WrapNone is the result of Errorf without %w.
func WrapNone(text string) error { return errors.New(text) }

// WrapOne is the result of Errorf with one %w. The cause is nil if the operand was no error.
func WrapOne(text string, cause error) error { return &wrapError{text, cause} }

// WrapMany is the result of Errorf with several %w.
func WrapMany(text string, causes []error) error { return &wrapErrors{text, causes} }

// AddCause collects the causes for WrapMany.
func AddCause(causes []error, cause error) []error {
	if cause == nil {
		return causes
	}
	return append(causes, cause)
}
