package passes

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/ir/interp"
)

// hashRow hashes the row that ends where x ends, in a loop that is left at TOP or at BOTTOM.
const hashRow = `func hash(ptr %x, i64 %from, i64 %n) i32 {
@entry:
	%1 = i32 laneid.0
	%2 = i64 zext %1
	%first = i64 add %from, %2
	jump @head
@head:
	%j = i64 phi @entry 0, @body %next
	%h = i32 phi @entry 0:i32, @body %mixed
	TOP
@body:
	%3 = i64 add %first, %j
	%4 = i64 mul %3, 4
	%p = ptr offset %x, %4
	%v = i32 load {plain} %p
	%5 = i32 mul %h, 31:i32
	%mixed = i32 add %5, %v
	%next = i64 add %j, 1
	BOTTOM
}`

// The interpreter faults on a vector that is not aligned, or that reaches beyond its row.
func TestBatchesLoadWhatTheLoopDoes(t *testing.T) {
	for name, c := range map[string]struct {
		top, bottom string
		batched     bool
	}{
		"tested first": {"%more = bool lts %j, %n\nbranch %more, @body, @done", "jump @head\n@done:\nreturn %h", true},
		"tested last":  {"jump @body", "%more = bool lts %next, %n\nbranch %more, @head, @done\n@done:\nreturn %mixed", true},
		"unsigned":     {"%more = bool ltu %j, %n\nbranch %more, @body, @done", "jump @head\n@done:\nreturn %h", true},
		"storing":      {"%more = bool lts %j, %n\nbranch %more, @body, @done", "store {plain} %x, %h\njump @head\n@done:\nreturn %h", false},
	} {
		plain := golden.Parse(t, strings.NewReplacer("TOP", c.top, "BOTTOM", c.bottom).Replace(hashRow))[0]
		batched := plain.Clone("batched")
		batchRowLoops(batched)
		golden.Verify(t, batched)
		if got := len(valuesOf(batched, ir.LoadVec)) > 0; got != c.batched {
			t.Fatalf("%s: batched = %v:\n%s", name, got, batched)
		}
		for from := range int64(4) {
			for n := int64(1); n < 42; n++ {
				if got, want := hashOf(t, batched, from, n), hashOf(t, plain, from, n); !slices.Equal(got, want) {
					t.Errorf("%s, %d from %d: got %d, want %d", name, n, from, got, want)
				}
			}
		}
	}
}

func hashOf(t *testing.T, f *ir.Func, from, n int64) []int64 {
	t.Helper()
	m := interp.New()
	x := m.Alloc(4 * (from + n))
	for i := range from + n {
		m.Store(ir.I32, x+4*i, i*i+1)
	}
	hash, err := m.Call(f, x, from, n)
	if err != nil {
		t.Fatalf("%d from %d: %v\n%s", n, from, err, f)
	}
	return hash
}
