package runtime

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// bracketed is the running value before iteration i, with its grouping shown.
func bracketed(i int) string {
	var tree func(lo, n int) string
	tree = func(lo, n int) string {
		if n == 1 {
			return strconv.Itoa(lo)
		}
		return "(" + tree(lo, n/2) + " " + tree(lo+n/2, n/2) + ")"
	}
	value := "start"
	for lo := 0; lo < i; {
		n := 1 << (bits.Len(uint(i-lo)) - 1)
		value, lo = "("+value+" "+tree(lo, n)+")", lo+n
	}
	return value
}

// runSequels runs a loop without partial results, and reports the iteration that left it, or -1.
func runSequels(t *testing.T, l *Loop, s schedule, run func(*Block[struct{}])) int {
	t.Helper()
	l.Parallel(run)
	f, err := l.work.spread(t.Context(), l.sequels.start(s, true), true)
	if err != nil {
		t.Fatal(err)
	}
	if l.sequels.commit(); f == nil {
		return -1
	}
	return f.iteration
}

func randomSchedule(r *rand.Rand) schedule {
	return schedule{iterations: 1 + r.IntN(200), block: 1 << r.IntN(7), workers: 1 + r.IntN(5)}
}

func TestScansKeepTheirGroupingOnAnySchedule(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		s := randomSchedule(r)
		leaveAt, giveUpAt := r.IntN(2*s.iterations), r.IntN(2*s.iterations)
		var l Loop
		value := "start"
		combine := func(r, q *string) { *r = "(" + *r + " " + *q + ")" }
		scan := AddScan(&l, Scan[string]{Start: &value, Seed: func(*string) {}, Combine: combine, Store: func(r *string) { value = *r }})
		seen := make([]string, s.iterations)
		iterate := func(stop int, use func(k int, c *Cursor[string])) func(*Block[struct{}]) {
			return func(b *Block[struct{}]) {
				for k, c := b.Lo, scan.Cursor(b.Worker); k < b.Hi; k++ {
					if k > c.Lo {
						c.climb(&c.Value, k-c.Lo, &c.Term, combine)
					}
					c.Term = strconv.Itoa(k)
					if use(k, c); k == stop {
						b.Leave(k, b)
						return
					}
				}
			}
		}
		scan.Terms(iterate(giveUpAt, func(int, *Cursor[string]) {}))
		left := runSequels(t, &l, s, iterate(leaveAt, func(k int, c *Cursor[string]) { seen[k] = c.Value }))

		last := min(leaveAt, s.iterations-1)
		if wantLeft := leaveAt < s.iterations; (left == leaveAt) != wantLeft || value != bracketed(last) {
			t.Fatalf("%+v, leaving at %d: left at %d with %s", s, leaveAt, left, value)
		}
		for k := range last + 1 {
			if seen[k] != bracketed(k) {
				t.Fatalf("%+v: iteration %d saw %s, want %s", s, k, seen[k], bracketed(k))
			}
		}
	}
}

func TestFiltersUseCapacityAsAppendDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		s, singly := randomSchedule(r), r.IntN(2) == 0
		leaveAt, room := r.IntN(2*s.iterations), r.IntN(2*s.iterations)
		elements := make([][]int, s.iterations)
		for k := range elements {
			if elements[k] = []int{k}; !singly {
				elements[k] = slices.Repeat(elements[k], r.IntN(4))
			}
		}
		array, wantArray := slices.Repeat([]int{-1}, room+1), slices.Repeat([]int{-1}, room+1)
		got, want := array[:1:room+1], wantArray[:1:room+1]
		want = appendEach(want, elements[:min(leaveAt, s.iterations)])

		var l Loop
		filter := Collect(&l, &got, singly)
		runSequels(t, &l, s, func(b *Block[struct{}]) {
			for k, batch := b.Lo, filter.Batch(b.Worker); k < b.Hi; k++ {
				if k == leaveAt {
					b.Leave(k, b)
					return
				}
				batch.Items = batch.Whole(append(batch.Items, elements[k]...))
			}
		})
		if !slices.Equal(got, want) || !slices.Equal(array, wantArray) || (&got[0] == &array[0]) != (&want[0] == &wantArray[0]) {
			t.Fatalf("%+v: got %v in %v, want %v in %v", s, got, array, want, wantArray)
		}
	}
}

func appendEach(to []int, appends [][]int) []int {
	for _, elements := range appends {
		to = append(to, elements...)
	}
	return to
}
