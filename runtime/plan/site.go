package plan

// StatusWords is the length of the record of a launch's first failure. Each
// word is the least iteration<<16 | part that any thread has offered, so that
// all come from one iteration without a lock. There are two parts of the
// Status, then four of x and four of y, low bits first.
const StatusWords = 10

// A Status says how and where an iteration failed.
type Status uint32

// NewStatus describes a failure at a Site, counted from 1. Signed says whether the operand x is of a signed type.
func NewStatus(site int, kind Failure, signed bool) Status {
	s := Status(site)<<SiteShift | failedBit | Status(kind)
	if signed {
		s |= signedBit
	}
	return s
}

// The layout of a Status.
const (
	KindMask  = signedBit - 1
	signedBit = 1 << 6
	failedBit = 1 << 7
	SiteShift = 8
)

// Site counts from 1. It is 0 while the failure is in code that tracebacks leave out.
func (s Status) Site() int { return int(s >> SiteShift) }

// Kind is how the iteration failed.
func (s Status) Kind() Failure { return Failure(s & KindMask) }

// Signed reports whether the operand x is of a signed type.
func (s Status) Signed() bool { return s&signedBit != 0 }

// A Site is a place where a kernel may fail.
type Site struct {
	File    string
	Line    int
	Message string // for Explicit and Unfit
}

// A Failure is a kind of panic. Its operands are called x and y.
type Failure uint8

// The kinds of panic, each with the condition that did not hold.
const (
	Explicit       Failure = iota // panic("…")
	NilPointer                    // p != nil
	Divide                        // the divisor is not 0
	Overflow                      // the quotient of bits.Div fits
	NegativeShift                 // the count is not negative
	Index                         // s[x]: 0 <= x < y, the length
	SliceLength                   // s[:x]: 0 <= x <= y, the length of a string or array
	SliceCapacity                 // s[:x]: 0 <= x <= y, the capacity
	SliceOrder                    // s[x:y]: 0 <= x <= y
	Slice3Length                  // s[::x]: 0 <= x <= y, the length of an array
	Slice3Capacity                // s[::x]: 0 <= x <= y, the capacity
	Slice3High                    // s[:x:y]: 0 <= x <= y
	Slice3Low                     // s[x:y:]: 0 <= x <= y
	SliceToArray                  // [x]T(s): x <= y, the length
	Value                         // panic(v): x is the address of an any in the heap
	Leave                         // return or break: x is the address of the loop's exit record in the heap

	// From here on, a failure runs no deferred calls, and the host discards the launch.

	OutOfHeap
	OutOfStack
	Unfit // x is the number of the type or func that has no code, if that is the cause
)
