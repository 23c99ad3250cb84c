package runtime

import (
	"fmt"
	"math"
	"math/bits"
	goruntime "runtime"
	"testing"

	"github.com/gokernel/gokernel/runtime/plan"
)

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// encodeStatus is what a kernel leaves in the status words.
func encodeStatus(status []uint64, iteration int, s plan.Status, x, y uint64) {
	parts := []uint64{uint64(s), uint64(s >> 16), x, x >> 16, x >> 32, x >> 48, y, y >> 16, y >> 32, y >> 48}
	for k, part := range parts {
		status[k] = min(status[k], uint64(iteration)<<16|part&0xffff)
	}
}

func checkSites[T int64 | uint64](t *testing.T, x T) {
	const y = 3
	var (
		array      [y]byte
		nowhere    *int
		zero, high = 0, y
		s, text    = array[:], string(array[:])
	)
	for kind, plain := range map[plan.Failure]func(){
		plan.Explicit:       func() { panic("message") },
		plan.NilPointer:     func() { zero = *nowhere },
		plan.Divide:         func() { zero /= zero },
		plan.Overflow:       func() { bits.Div64(5, 0, 2) },
		plan.NegativeShift:  func() { zero <<= zero - 1 },
		plan.Index:          func() { s[x] = 0 },
		plan.SliceLength:    func() { _ = text[:x] },
		plan.SliceCapacity:  func() { _ = s[:x] },
		plan.SliceOrder:     func() { _ = s[x:high] },
		plan.Slice3Length:   func() { _ = array[:0:x] },
		plan.Slice3Capacity: func() { _ = s[:0:x] },
		plan.Slice3High:     func() { _ = s[:x:high] },
		plan.Slice3Low:      func() { _ = s[x:high:high] },
		plan.SliceToArray:   func() { _ = [7]byte(s) },
	} {
		operand := uint64(x)
		if kind == plan.SliceToArray {
			operand = 7
		}
		status := words(append([]byte(nil), cleanStatus...))
		encodeStatus(status, 1<<30, plan.NewStatus(300, kind, ^T(0) < 0), operand, y)
		f, err := decodeStatus(bytesOf(status), append(make([]plan.Site, 299), plan.Site{Message: "message", File: "a.go", Line: 9})).failure()
		if err != nil {
			t.Fatalf("kind %d, x = %d: %v", kind, x, err)
		}
		_, isRuntimeError := f.value.(goruntime.Error)
		if want := recovered(plain); fmt.Sprint(f.value) != fmt.Sprint(want) || isRuntimeError == (kind == plan.Explicit) {
			t.Errorf("kind %d: got %T %q, want %q", kind, f.value, f.value, want)
		}
		if f.iteration != 1<<30 || f.file != "a.go" || f.line != 9 {
			t.Errorf("kind %d: got %+v", kind, f)
		}
	}
}

func TestSitesPanicAsGoDoes(t *testing.T) {
	for _, x := range []int64{4, -1, math.MinInt64, 0x1234_5678_9abc_def0} {
		checkSites(t, x)
		checkSites(t, uint64(x))
	}
}

func TestImpossibleStatusIsAnError(t *testing.T) {
	status := words(append([]byte(nil), cleanStatus...))
	encodeStatus(status, 0, plan.NewStatus(1, plan.Index, true), 1, 5)
	if f, err := decodeStatus(bytesOf(status), []plan.Site{{}}).failure(); err == nil {
		t.Errorf("index 1 of 5 gives %+v", f)
	}
}

func TestRecoveredFaultsAreGosOwn(t *testing.T) {
	want := recovered(func() { _ = make([]int, 3)[len(t.Name())] })
	f := fault{kind: plan.Index, signed: true, x: uint64(len(t.Name())), y: 3}
	if hostValue(f) != want || f.Error() != fmt.Sprint(want) {
		t.Errorf("got %#v with the text %q, want %#v", hostValue(f), f.Error(), want)
	}
}
