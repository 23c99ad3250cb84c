// What the rules allow is no alarm under GOKERNEL_CHECK, and nothing happens twice.
package allowed

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

// The plain sum sticks, and all that is derived from it differs.
//
//gokernel:reduce
func Shares(x []float32, share []float32) (count int) {
	sum := float32(1 << 24)
	for _, v := range x {
		sum += v
	}
	for i, v := range x {
		share[i] = v / (sum - 1<<24)
	}
	return int(sum) - 1<<24
}

//gokernel:reduce
func Cancel(x []float32, bins *[3]float32) {
	for i, v := range x {
		bins[i%3] += (v + 0.1) * float32(1000-i%2*2000) * float32(math.Exp(float64(v)))
	}
}

type Boxed struct{ V any }

func add(a, b Boxed) Boxed { return Boxed{a.V.(float64) + b.V.(float64)} }

//gokernel:reduce
func Harmonic(n int) Boxed {
	sum := Boxed{0.0}
	for i := range n {
		sum = add(sum, Boxed{1 / float64(i+1)})
	}
	return sum
}

//gokernel:parallel fastmath
func Crosses(n int) []float64 {
	out := make([]float64, n)
	for i := range out {
		a, b, c := 1e7/float64(i+3), 1e7/float64(i+4), 1e7/float64(n+i+3-len(out))
		out[i] = a*b - b*c
	}
	return out
}

//gokernel:parallel each
func Keyed(v float32) map[float64]bool { return map[float64]bool{math.Exp(float64(v) / 777): true} }

var (
	calls   int
	history []int
	squares [300]int
	ErrOdd  = errors.New("odd")
	nowhere = &link{}
)

type link struct{ next *link }

//gokernel:parallel
func Globals(links []link, _ string, errs ...error) (found int, err error) {
	calls++
	history = append(history, calls)
	for i := range squares {
		if links[i%len(links)].next == nowhere && errs[0] == ErrOdd {
			squares[i] += i * i
		}
	}
	return squares[2], errs[0]
}

//gokernel:parallel
func Notify(x []int, done func(), log fmt.Stringer, out *strings.Builder) {
	for i := range x {
		x[i]++
	}
	fmt.Fprint(out, log)
	if done != nil {
		done()
	}
}

//gokernel:parallel
func Until(x, y []int) []int {
	out := make([]int, len(x))
	for i, v := range x {
		if v < 0 {
			break
		}
		out[i], y[i] = 1+v, 100/(v+1-i%500)
	}
	return out
}

//gokernel:parallel
func Keys(m map[int]bool) (keys []int) {
	keys = make([]int, 1)
	for i := range keys {
		for key := range m {
			keys[i] = keys[i]*10 + key
		}
	}
	return keys
}

type Ledger struct {
	mu      sync.Mutex
	visits  map[int]int
	entries []int
}

//gokernel:parallel
func (l *Ledger) Fill(lo, hi int) {
	for i := lo; i < hi; i++ {
		l.entries[i] += i
	}
}

//gokernel:reduce
func (l *Ledger) Visit(who int) (sum int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.visits[who]++
	for i := range who {
		sum += i
	}
	return sum
}

//gokernel:parallel types=int,float32
func Twice[T int | float32](x []T) error {
	for i := range x {
		x[i] *= 2
	}
	return nil
}

func Check(t *testing.T) {
	t.Setenv("GOKERNEL_CHECK", "1")
	ctx := t.Context()
	ones := make([]float32, 3000)
	for i := range ones {
		ones[i] = 1
	}
	count, err := SharesKernel(ctx, ones, make([]float32, len(ones)))
	same.OK(t, err)
	same.Bits(t, [2]int{count, Shares(ones, make([]float32, len(ones)))}, [2]int{len(ones), 0})
	same.OK(t, CancelKernel(ctx, ones, new([3]float32)))
	same.OK(t, TwiceKernel(ctx, ones))
	ok := func(_ any, err error) { t.Helper(); same.OK(t, err) }
	ok(HarmonicKernel(ctx, 3000))
	ok(CrossesKernel(ctx, 100))
	for i := range ones {
		ones[i] = float32(i)
	}
	ok(KeyedKernel(ctx, ones[:200]))

	for range 2 {
		if _, err := GlobalsKernel(ctx, []link{{nowhere}}, "", ErrOdd); err != ErrOdd {
			t.Fatal(err)
		}
	}
	same.Bits(t, []any{calls, history, squares[3]}, []any{2, []int{1, 2}, 18})

	x, out, name := make([]int, 2000), new(strings.Builder), new(strings.Builder)
	name.WriteString("once")
	same.OK(t, NotifyKernel(ctx, x, nil, name, out))
	same.OK(t, NotifyKernel(ctx, x, func() { x[0] *= 10 }, name, out))
	same.Bits(t, []any{x[:2], out.String()}, []any{[]int{20, 2}, "onceonce"})

	x[2] = -1
	_, err = UntilKernel(ctx, x, make([]int, len(x)))
	same.OK(t, err)
	x[2] = 2
	_, err = UntilKernel(ctx, x, make([]int, len(x)))
	if _, ok := err.(*gokernel.PanicError); !ok {
		t.Fatalf("got %v, want only the panic", err)
	}
	for range 10 {
		_, err = KeysKernel(ctx, map[int]bool{1: true, 2: true, 3: true})
		same.OK(t, err)
	}

	ledger, errs := &Ledger{visits: map[int]int{}, entries: make([]int, 400)}, make([]error, 4)
	var callers sync.WaitGroup
	for g := range errs {
		callers.Go(func() {
			for range 5 {
				_, err := ledger.VisitKernel(ctx, 10)
				errs[g] = errors.Join(errs[g], err, ledger.FillKernel(ctx, 100*g, 100*g+100))
			}
		})
	}
	callers.Wait()
	same.OK(t, errors.Join(errs...))
	same.Bits(t, [2]int{ledger.visits[10], ledger.entries[399]}, [2]int{20, 5 * 399})
}
