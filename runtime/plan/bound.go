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
	AtMost     // those values of X that lie N or more below some value of Y
	AtLeast    // those values of X that lie N or more above some value of Y
	Below      // as AtMost, but compared without sign
	Except     // those values of X that differ from some value of Y
	AsSigned   // the low N bits of X, sign-extended
	AsUnsigned // the low N bits of X, zero-extended; N < 64
	Stepping   // X, and what steps of Y lead to, each taken from a value of Bounds[N]
)

// Operands points to the fields of b that are indexes of earlier Bounds, other than the N of Stepping.
func (b *Bound) Operands() []*int {
	switch b.Op {
	case Anything, Number, InputOf, Counter:
		return nil
	case AsSigned, AsUnsigned:
		return []*int{&b.X}
	}
	return []*int{&b.X, &b.Y}
}

// Evaluate appends to dst the Interval of each Bound, given those of the Inputs and of the axes' counters.
// The Interval of an Input is the Point of its bits, zero-extended.
func Evaluate(dst []Interval, bounds []Bound, inputs, counters []Interval) []Interval {
	first := len(dst)
	for k := range bounds {
		dst = append(dst, bounds[k].Evaluate(dst[first:], inputs, counters))
	}
	return dst
}

// Evaluate is the Interval of b, given those of the earlier Bounds.
func (b Bound) Evaluate(earlier, inputs, counters []Interval) Interval {
	switch b.Op {
	case Anything:
		return Everything
	case Number:
		return Point(b.N)
	case InputOf:
		return inputs[b.N]
	case Counter:
		return counters[b.N]
	case AsSigned:
		return earlier[b.X].wrap(-1<<(b.N-1), b.N)
	case AsUnsigned:
		return earlier[b.X].wrap(0, b.N)
	case Either:
		return earlier[b.X].Hull(earlier[b.Y])
	case Stepping:
		return earlier[b.X].stepping(earlier[b.Y], earlier[b.N])
	}
	x, y := earlier[b.X], earlier[b.Y]
	if x.Empty() || y.Empty() {
		return Nothing
	}
	switch b.Op {
	case Sum:
		return x.corners(y, add)
	case Difference:
		return x.corners(y, subtract)
	case Product:
		return x.corners(y, multiply)
	case Quotient:
		return x.quotient(y)
	case Remainder:
		return x.remainder(y)
	case ShiftRight:
		return x.shiftRight(y)
	case BitAnd:
		return x.and(y)
	case Least:
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case Greatest:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case AtMost:
		return x.atMost(y.Hi, b.N)
	case AtLeast:
		return x.atLeast(y.Lo, b.N)
	case Below:
		if y.Lo < 0 {
			return x
		}
		return x.atLeast(0, 0).atMost(y.Hi, b.N)
	case Except:
		return x.except(y)
	}
	return Everything
}
