package runtime

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

const statusBytes = 8 * plan.StatusWords

// decodeStatus returns the failure that a kernel reported, or nil if there is none.
func decodeStatus(status []byte, sites []plan.Site) (*failure, error) {
	first := binary.LittleEndian.Uint64(status)
	if first == math.MaxUint64 {
		return nil, nil
	}
	// Each word has the iteration above 16 bits of its own.
	parts := func(word, count int) (x uint64) {
		for k := range count {
			x |= uint64(binary.LittleEndian.Uint16(status[8*(word+k):])) << (16 * k)
		}
		return x
	}
	if s := plan.Status(parts(0, 2)); 0 < s.Site() && s.Site() <= len(sites) {
		site := &sites[s.Site()-1]
		if value := panicValue(s, site.Message, parts(2, 4), parts(6, 4)); value != nil {
			return &failure{iteration: int(first >> 16), value: value, file: site.File, line: site.Line}, nil
		}
	}
	return nil, fmt.Errorf("the kernel's status %x describes no panic", status)
}

// panicValue is what Go panics with at a site, or nil if these operands do not fail there.
func panicValue(s plan.Status, message string, x, y uint64) any {
	switch s.Kind() {
	case plan.Explicit:
		return message
	case plan.SliceToArray:
		return arrayError(fmt.Sprintf("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", y, x))
	case plan.Slice3Length:
		err, ok := panicValue(plan.NewStatus(0, plan.Slice3Capacity, s.Signed()), "", x, y).(error)
		if !ok {
			return nil
		}
		return arrayError(strings.Replace(err.Error(), "capacity", "length", 1))
	}
	if s.Signed() {
		return provoke(s.Kind(), int64(x), int(y))
	}
	return provoke(s.Kind(), x, int(y))
}

// provoke does a failing operation, so that the value is Go's own in type and text.
func provoke[T int64 | uint64](kind plan.Failure, x T, y int) (value any) {
	defer func() { value = recover() }()
	var nowhere *int
	zero, negative := 0, -1
	switch kind {
	case plan.NilPointer:
		*nowhere = 0
	case plan.Divide:
		_ = y / zero
	case plan.Overflow:
		bits.Div64(1, 0, 1)
	case plan.NegativeShift:
		_ = y << negative
	case plan.Index:
		_ = make([]struct{}, y)[x]
	case plan.SliceLength:
		header := struct {
			data   *byte // slicing does not read it
			length int
		}{new(byte), y}
		_ = (*(*string)(unsafe.Pointer(&header)))[:x]
	case plan.SliceCapacity:
		_ = make([]struct{}, y)[:x]
	case plan.SliceOrder:
		_ = make([]struct{}, y)[x:y]
	case plan.Slice3Capacity:
		_ = make([]struct{}, y)[:0:x]
	case plan.Slice3High:
		_ = make([]struct{}, y)[:x:y]
	case plan.Slice3Low:
		_ = make([]struct{}, y)[x:y:y]
	}
	return nil
}

// An arrayError stands in for a run-time error that cannot be provoked,
// because its text holds the length of an array type.
type arrayError string

func (e arrayError) Error() string { return string(e) }

func (arrayError) RuntimeError() {}
