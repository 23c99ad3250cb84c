// Interface values that the host hands to a kernel, and that a kernel hands back.
package hostinterfaces

import (
	"errors"
	"io"
	"os"
	"sync"
	"testing"

	"programs/same"
)

type Sizer interface{ Size() int }

type (
	Fixed        int
	List[T any]  struct{ Items []T }
	Sum          struct{ Left, Right Sizer }
	Computed     func() int
	Guarded      struct{ mu sync.Mutex }
	Announcement struct{ Text string }
)

func (n Fixed) Size() int            { return int(n) }
func (l *List[T]) Size() int         { return len(l.Items) }
func (s Sum) Size() int              { return s.Left.Size() + s.Right.Size() }
func (c Computed) Size() int         { return c() }
func (a Announcement) Error() string { return a.Text }

// Size cannot run on a device, which matters only if the host sends a Guarded.
func (g *Guarded) Size() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return 0
}

//gokernel:parallel
func Measure(out []int, in []Sizer) {
	for i, s := range in {
		out[i] = s.Size()
	}
}

//gokernel:parallel
func Classify(out []any, in []any) {
	for i, x := range in {
		switch x := x.(type) {
		case int:
			out[i] = Fixed(x + 1)
		case Sizer:
			out[i] = Sum{x, Fixed(x.Size())}
		case error:
			out[i] = x == io.EOF || x.Error() == "late"
		default:
			out[i] = x
		}
	}
}

//gokernel:parallel
func Move(out, in []any) {
	for i, x := range in {
		if _, ok := x.(string); !ok && x != nil {
			out[i] = x
		}
	}
}

//gokernel:parallel
func Insist(out []int, in []any) {
	for i, x := range in {
		out[i] = x.(int)
	}
}

func Check(t *testing.T) {
	three := Fixed(3)
	sizers := []Sizer{three, &three, &List[string]{[]string{"a", "b"}}, Sum{three, &Sum{three, three}}, Computed(func() int { return 9 })}
	got, want := make([]int, 8), make([]int, 8)
	same.OK(t, MeasureKernel(t.Context(), got, sizers))
	Measure(want, sizers)
	same.Bits(t, got, want)
	sizers[1] = (*Fixed)(nil)
	if err := MeasureKernel(t.Context(), got, sizers); err == nil {
		t.Error("a value method ran on a nil pointer")
	}

	in := []any{1, three, sizers[2], io.EOF, errors.New("late"), Announcement{"early"}, 2.5, nil}
	out, plain := make([]any, 8), make([]any, 8)
	same.OK(t, ClassifyKernel(t.Context(), out, in))
	Classify(plain, in)
	same.Bits(t, out, plain)
	same.Panic(t, InsistKernel(t.Context(), got, in), func() { Insist(want, in) })

	moved := make([]any, 2)
	same.OK(t, MoveKernel(t.Context(), moved, []any{os.Stdin, "text"}))
	if moved[0] != os.Stdin || moved[1] != nil {
		t.Errorf("moved %v", moved)
	}
}
