package plan

// StatusWords is the length of the record of a launch's first failure. Each
// word is the least iteration<<16 | part that any thread has offered, so that
// all come from one iteration without a lock. The parts are the index of the
// Site, then four of x and four of y, low bits first.
const StatusWords = 9

// A Site is a place where a kernel may panic.
type Site struct {
	Kind    Failure
	Signed  bool   // whether the operand x is of a signed type
	Message string // for Explicit
	File    string
	Line    int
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
)
