package plan

// A Bound is one step in computing, before a launch, the Interval that holds
// every value which an integer expression takes. X and Y are earlier Bounds.
type Bound struct {
	Op   BoundOp
	X, Y int
	N    int64
}

// A BoundOp is the operation of a Bound, on signed 64-bit integers.
type BoundOp uint8

// The operations.
const (
	Anything BoundOp = iota
	Number           // N
	InputOf          // Inputs[N]
	Counter          // the counter of axis N
	Sum
	Difference
	Product
	Quotient
	Remainder
	ShiftRight // arithmetic
	BitAnd
	Least
	Greatest
	Either     // X or Y
	AtMost     // those values of X that are no greater than some value of Y
	AtLeast    // those values of X that are no less than some value of Y
	AsSigned   // the low N bits of X, sign-extended
	AsUnsigned // the low N bits of X, zero-extended; N < 64
	Rising     // X or more, if a step of Y cannot wrap a value that is at most Bounds[N]
	Falling    // X or less, if a step of Y cannot wrap a value that is at least Bounds[N]
)
