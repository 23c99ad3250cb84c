package marshal

// A Schema describes the values of one kernel.
type Schema struct {
	Shapes []Shape
	Types  []Type
	Funcs  []Func

	// Known are values that the caller can see. Of several types with one Name, the one that theirs mention is meant.
	Known []any

	// ScalarStores promises that the kernel changes no Slot in the memory that is sent, nor a length or capacity there.
	ScalarStores bool
}

// A Shape is the part of a Go type that marshalling needs: its size, and its pointers.
// Shapes refer to each other by their index in one table.
type Shape struct {
	Size  int64
	Slots []Slot // ordered by offset
	Kinds Kinds  // of all that lies in it, apart from structs and arrays; 0 if that is unknown
}

// A Slot is a place in a Shape that holds pointers.
type Slot struct {
	Offset int64
	Kind   Kind
	Shape  int   // of what is pointed to, or of an Array's elements
	Count  int64 // an Array's length
	Use    Use
	Type   string // the Name of an Interface's, FuncValue's or Map's own type
}

// A Type is a dynamic type of interface values. In the other address space the
// first word of an interface is its index in the table plus 1, or 0 for nil.
type Type struct {
	Name   string // with full import paths, so that the real type can be found
	Shape  int    // of a value
	Direct bool   // the value is one pointer, and is itself the interface's second word
}

// Parts of a type's Name.
const (
	Any     = "interface {}" // is the Type of every Slot for an interface without methods
	Inexact = "·"            // follows the name of a type that has namesakes, or type arguments that the Name lacks
)

// A Func is code that func values may have. In the other address space such a
// value is its index in the table plus 1, shifted by FuncShift, plus the address of its environment.
type Func struct {
	Symbol  string // as runtime.FuncForPC names it; "" for one with an environment, which cannot cross
	Value   any    // the func itself, if generated code can name it
	Literal Literal
}

// A Literal says where the source of a func literal is, if no other of its
// signature shares a line with it. Each copy that inlining makes has a symbol of its own.
type Literal struct {
	Package  string // as symbols spell it
	Outer    string // the name of the declared function around it
	File     string // without the directory
	From, To int    // its first and last lines
}

// FuncShift is above every address.
const FuncShift = 50

// A Kind is the kind of a Slot.
type Kind uint8

// The kinds.
const (
	Pointer Kind = iota
	Slice
	String
	Opaque    // a channel or an unsafe.Pointer; never followed
	Array     // elements that lie in place and hold pointers
	Interface // two words; its Use is that of what the second points to
	FuncValue
	Map // Shape is that of the table which stands for it
)

// A Use says what a kernel may do with the memory that a Slot points to.
// The zero Use is a pointer that is at most compared with nil or overwritten.
type Use uint8

// The uses. Write and Spare come with Follow.
const (
	Follow Use = 1 << iota // read it, compare its address, or store its address
	Write                  // write it
	Spare                  // reach a slice's capacity beyond its length
)
