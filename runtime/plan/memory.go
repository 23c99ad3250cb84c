package plan

import "github.com/gokernel/gokernel/marshal"

// A Region is the memory behind one of the pointers that the host reads for a kernel.
type Region struct {
	Input    int          // the pointer; for a slice or string, a LoadPointer of its first word
	Target   marshal.Slot // what it points to, and how that is used; Offset and Count are unused
	Accesses []Access     // all that the kernel does with it; none if that is unknown
}

// Combiners is what a loop's combiners touch besides the partial results themselves. The host runs them too.
type Combiners struct {
	Shapes  []marshal.Shape // whose Slots have the combiners' own uses; none if they touch nothing
	Partial int             // the one of those that a partial result has
	Regions []Region        // those of the loop's that they use, with Targets among these Shapes and no Accesses
	Types   []marshal.Type  // the loop's, likewise
	Unseen  bool            // they may call a func or method that is not among the loop's, if they reach one
}

// An Access is a set of loads, or of stores, in each iteration. They touch Size
// bytes at the sum of Base and the Terms from the start of a Region.
// Base and Extent are indexes of Bounds.
type Access struct {
	Write  bool
	Always bool // every iteration that ends normally touches every one of these bytes
	Update bool // a write that would be an accumulation, if iterations met in it
	Atomic bool // made by sync/atomic, so that it may meet other such accesses

	// Operator is set for an update of a histogram, which may meet others of the same Operator and Size.
	Operator Operator

	Size   int64
	Base   int // the same in all iterations
	Terms  []Term
	Extent int // encloses the sum
}

// A Selection is the places in one array that iterations choose by their counters, to update them or what they point to.
// It stands for the updates that no Region describes, so its Accesses are from the start of an array whose address is not known.
type Selection struct {
	Axes     uint8 // bit k is set if iterations that differ along axis k must choose different places
	Accesses []Access
}

// A Term is the product of two Bounds: a Scale that is the same in all iterations, and a Factor that is not.
type Term struct {
	Scale, Factor int
	Atom          int // equal in terms whose factors are the same value; below MaxAxes, that axis's counter
}

// MaxAxes is the deepest nest that can be collapsed.
const MaxAxes = 3

// A Guard is a condition under which a loop's Fast kernel may run.
type Guard struct {
	Kind  GuardKind
	Bound int
	Index int
}

// A GuardKind says what a Guard asks.
type GuardKind uint8

// The kinds of Guard.
const (
	NotNegative GuardKind = iota // no value of Bounds[Bound] is negative
	NotZero                      // none is zero
	Aligned                      // Regions[Index] plus the least of them is a multiple of 16 on the device
)

// Admits reports whether a Guard of kind NotNegative or NotZero holds for these values of its Bound.
func (k GuardKind) Admits(values Interval) bool {
	return values.Empty() || values.Lo > 0 || k == NotNegative && values.Lo == 0 || k == NotZero && values.Hi < 0
}
