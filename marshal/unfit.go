package marshal

import "fmt"

// An UnfitError says that a value cannot cross between the address spaces. Nothing has been stored on the host.
type UnfitError struct{ Reason string }

func (e *UnfitError) Error() string { return e.Reason }

func unfit(format string, args ...any) error { return &UnfitError{fmt.Sprintf(format, args...)} }
