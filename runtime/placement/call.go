package placement

// A Call is what the loops of one call have done so far. Its zero value is ready to use.
type Call struct {
	executions     int
	tried, triedAt int     // the loop of the latest trial, and the executions up to it; 0 if there was none
	offloaded      uint64  // the loops that have run on the device, by index modulo 64
	used, moved    float64 // the times to move the data of their first runs there: of all, and of those that did
}

func (call *Call) hasOffloaded(loop int) bool { return call.offloaded>>(loop%64)&1 != 0 }

// isUpset reports whether another loop's trial is recent enough to have taken this one's data away.
func (call *Call) isUpset(loop, loops int) bool {
	return call.triedAt > 0 && call.tried != loop && call.executions < call.triedAt+loops
}

func (call *Call) note(loop int, d *Decision) {
	p, e := d.Place, &d.estimate
	if d.isTrial() {
		call.tried, call.triedAt = loop, call.executions+1
	}
	if call.executions++; p == Device && !call.hasOffloaded(loop) {
		call.offloaded |= 1 << (loop % 64)
		if call.used += e.staying; e.moving {
			call.moved += e.staying
		}
	}
}

// End learns from a call that is over.
func (h *History) End(call *Call) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := float64(call.executions); h.steps == 0 {
		h.steps = n
	} else {
		h.steps = (h.steps + n) / 2
	}
	if call.moved > 0 {
		h.sharing = min(call.used/call.moved, float64(len(h.loops)))
	}
}
