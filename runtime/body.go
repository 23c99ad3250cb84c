package runtime

// Body returns the func literal that is a stub's body. Called directly, that would be
// inlined, and Go's compiler then inlines nothing into the literals inside it: the CPU paths.
//
//go:noinline
func Body[F any](literal F) F { return literal }
