package plan

// A HeapHeader starts the heap. The host fills it in before a loop's first launch, and reads it after the last.
type HeapHeader struct {
	Size    uint64 // of the heap, this header included
	Used    uint64 // likewise; it starts as HeapHeaderSize, and passes Size when the heap runs out
	Printed uint64 // the address of the latest Printed, or 0
}

// HeapHeaderSize leaves the objects after the header aligned.
const HeapHeaderSize = 32

// A Printed is in the heap, and is followed by its text. Those of one iteration are listed last first.
type Printed struct {
	Earlier   uint64 // the address of another, or 0
	Iteration int64
	Length    int64
	File      int64 // 1 for standard output, 2 for standard error
}
