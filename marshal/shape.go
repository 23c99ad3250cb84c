package marshal

// A Shape is the part of a Go type that marshalling needs: its size, and its pointers.
// Shapes refer to each other by their index in one table.
type Shape struct {
	Size  int64
	Slots []Slot // ordered by offset
}

// A Slot is a place in a Shape that holds pointers.
type Slot struct {
	Offset int64
	Kind   Kind
	Shape  int   // of what is pointed to, or of an Array's elements
	Count  int64 // an Array's length
	Use    Use
}

// A Kind is the kind of a Slot.
type Kind uint8

// The kinds.
const (
	Pointer Kind = iota
	Slice
	String
	Opaque // one word of an interface, map, channel, func or unsafe.Pointer; never followed
	Array  // elements that lie in place and hold pointers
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
