package runtime

// A plainError is a run-time error whose text is complete.
type plainError string

func (e plainError) Error() string { return string(e) }

func (plainError) RuntimeError() {}

// A fault is a failed check, as recover returns it.
type fault struct {
	kind   failure
	signed bool // whether x is of a signed type
	x, y   uint64
}

// A failure is a plan.Failure.
type failure uint8

const (
	explicitPanic failure = iota
	nilPointerFault
	divideFault
	overflowFault
	negativeShiftFault
	indexFault
	sliceLengthFault
	sliceCapacityFault
	sliceOrderFault
	slice3LengthFault
	slice3CapacityFault
	slice3HighFault
	slice3LowFault
	sliceToArrayFault
	valuePanic
)

func (fault) RuntimeError() {}

func (e fault) Error() string {
	before, after, beforeY, afterY := e.wording()
	text := "runtime error: " + before
	switch {
	case e.kind < indexFault:
		return text
	case e.kind == sliceToArrayFault:
		e.x, e.y = e.y, e.x
	case e.signed && int64(e.x) < 0: // wrong whatever y is
		return text + "-" + decimal(-e.x) + after
	}
	return text + decimal(e.x) + beforeY + decimal(e.y) + afterY
}

// wording gives the text before x, that after a negative x, and that around y.
func (e fault) wording() (before, after, beforeY, afterY string) {
	const bounds = "slice bounds out of range ["
	switch e.kind {
	case nilPointerFault:
		return "invalid memory address or nil pointer dereference", "", "", ""
	case divideFault:
		return "integer divide by zero", "", "", ""
	case overflowFault:
		return "integer overflow", "", "", ""
	case negativeShiftFault:
		return "negative shift amount", "", "", ""
	case indexFault:
		return "index out of range [", "]", "] with length ", ""
	case sliceLengthFault:
		return bounds + ":", "]", "] with length ", ""
	case sliceCapacityFault:
		return bounds + ":", "]", "] with capacity ", ""
	case sliceOrderFault:
		return bounds, ":]", ":", "]"
	case slice3LengthFault:
		return bounds + "::", "]", "] with length ", ""
	case slice3CapacityFault:
		return bounds + "::", "]", "] with capacity ", ""
	case slice3HighFault:
		return bounds + ":", ":]", ":", "]"
	case slice3LowFault:
		return bounds, "::]", ":", ":]"
	}
	return "cannot convert slice with length ", "", " to array or pointer to array with length ", ""
}

func decimal(n uint64) string {
	var digits [20]byte
	for i := len(digits) - 1; ; i-- {
		digits[i] = '0' + byte(n%10)
		if n /= 10; n == 0 {
			return string(digits[i:])
		}
	}
}
