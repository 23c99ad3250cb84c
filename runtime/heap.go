package runtime

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// startHeap makes the heap empty.
func (o *offload) startHeap() error {
	header, err := binary.Append(nil, binary.LittleEndian, plan.HeapHeader{Size: uint64(o.room.heap), Used: plan.HeapHeaderSize})
	if err != nil {
		return err
	}
	return o.device.Write(o.heap, header)
}

// readHeap finds out what part of the heap the launches have used, and what they have printed.
func (o *offload) readHeap() (used marshal.Heap, texts []text, err error) {
	if o.heap == 0 {
		return used, nil, nil
	}
	var header plan.HeapHeader
	contents := make([]byte, plan.HeapHeaderSize)
	if err := o.device.Read(contents, o.heap); err != nil {
		return used, nil, err
	}
	if _, err := binary.Decode(contents, binary.LittleEndian, &header); err != nil {
		return used, nil, err
	}
	// Iterations after the one that failed may have asked for more than there is.
	used = marshal.Heap{Addr: uint64(o.heap), Size: min(header.Used, uint64(o.room.heap))}
	if header.Printed == 0 {
		return used, nil, nil
	}
	contents = make([]byte, used.Size)
	if err := o.device.Read(contents, o.heap); err != nil {
		return used, nil, err
	}
	o.call.profile.moved(0, int64(used.Size))
	texts, err = printedTexts(contents, used.Addr, header.Printed)
	return used, texts, err
}

// A text is what one call in a kernel printed.
type text struct {
	plan.Printed
	bytes []byte
}

var errPrinted = errors.New("the kernel's list of printed text is damaged")

// printedTexts follows the list that ends at latest, in a copy of the heap that starts at base.
// It returns the texts in the order of the plain loop.
func printedTexts(heap []byte, base, latest uint64) (texts []text, err error) {
	for addr := latest; addr != 0; {
		if addr-base >= uint64(len(heap)) || len(texts) > len(heap) {
			return nil, errPrinted
		}
		var t text
		rest := heap[addr-base:]
		n, err := binary.Decode(rest, binary.LittleEndian, &t.Printed)
		if err != nil || uint64(t.Length) > uint64(len(rest)-n) {
			return nil, errPrinted
		}
		t.bytes = rest[n:][:t.Length]
		texts, addr = append(texts, t), t.Earlier
	}
	slices.Reverse(texts)
	slices.SortStableFunc(texts, func(a, b text) int { return cmp.Compare(a.Iteration, b.Iteration) })
	return texts, nil
}

// printInOrder writes the texts of the iterations up to last. The kernels have
// already been told that writing succeeds, so errors have nowhere to go.
func printInOrder(texts []text, last int) {
	if len(texts) == 0 {
		return
	}
	const standardError = 2
	current := os.Stdout
	w := bufio.NewWriter(current)
	for _, t := range texts {
		if t.Iteration > int64(last) {
			break
		}
		file := os.Stdout
		if t.File == standardError {
			file = os.Stderr
		}
		if file != current {
			_ = w.Flush()
			w.Reset(file)
			current = file
		}
		_, _ = w.Write(t.bytes)
	}
	_ = w.Flush()
}
