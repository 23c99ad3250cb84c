package runtime

// A deferred starts the record of a deferred call. The operands follow it.
type deferred struct {
	earlier   *deferred
	statement int // which of its function's defer statements made it, from 1
}

func pushDeferred(list **deferred, d *deferred, statement int) {
	d.earlier, d.statement = *list, statement
	*list = d
}

func popDeferred(list **deferred) (d *deferred, statement int) {
	d = *list
	*list = d.earlier
	return d, d.statement
}

// An unwinding is the state of a function that is running its deferred calls.
type unwinding struct {
	own   pending
	outer pending // the thread's current panic, while own stands in its place
}

// startUnwinding takes the outcome of a function's body.
func startUnwinding(u *unwinding, status, x, y uint64) {
	u.own = pending{status, x, y, self().thrown}
}

// beforeDeferred reports whether it is a panic that makes the next deferred call.
func beforeDeferred(u *unwinding) bool {
	if u.own.status == 0 {
		return false
	}
	t := self()
	u.outer, t.current = t.current, u.own
	return true
}

// afterDeferred takes the outcome of a deferred call, which may have recovered, and may have panicked anew.
func afterDeferred(u *unwinding, status, x, y uint64) {
	if t := self(); u.own.status != 0 {
		u.own.status, t.current, t.offered = t.current.status, u.outer, false
	}
	if status != 0 {
		startUnwinding(u, status, x, y)
	}
}

// endUnwinding returns the panic that goes on, if there is one.
func endUnwinding(u *unwinding) (status, x, y uint64) {
	self().thrown = u.own.thrown
	return u.own.status, u.own.x, u.own.y
}
