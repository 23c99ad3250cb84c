package runtime

// A panic travels up the stack as the results of calls: a plan.Status and two
// operands. Only the value of panic(v), and the panic that recover would stop,
// are kept in the thread.

type deferState struct {
	thrown  *any    // the operand of the latest panic(v)
	exit    *byte   // the loop's exit record; the compiler stores it with its own type
	current pending // the innermost panic that is running a deferred call
	offered bool    // that call has not yet entered a function that is no wrapper
}

// A pending is a panic that has reached a function that defers.
type pending struct {
	status uint64 // a plan.Status, or 0 if there is no panic
	x, y   uint64
	thrown *any
}

// The layout of a plan.Status.
const (
	statusKind   = statusSigned - 1
	statusSigned = 1 << 6
)

// throw readies panic(v), and returns its operand x.
func throw(v any) *any {
	self().thrown = &v
	return &v
}

// panicText is panic("constant") in a loop that may recover it.
func panicText(text string) { panic(text) }

// offerPanic comes just before a deferred call, and lets it recover.
func offerPanic(panicking bool) { self().offered = panicking }

// takeOffer reports whether the function that it starts may recover. Nothing that this function calls may.
func takeOffer() bool {
	t := self()
	offered := t.offered
	t.offered = false
	return offered
}

// recoverPanic is recover, in a function for which takeOffer returned offered.
func recoverPanic(offered bool) any {
	p := &self().current
	if !offered || p.status == 0 {
		return nil
	}
	kind, signed := failure(p.status&statusKind), p.status&statusSigned != 0
	p.status = 0
	switch {
	case kind != valuePanic:
		return fault{kind, signed, p.x, p.y}
	case *p.thrown == nil:
		return plainError("panic called with nil argument")
	}
	if _, isMessage := (*p.thrown).(message); isMessage {
		unfit("it recovers a panic whose text only the host can format")
	}
	return *p.thrown
}
