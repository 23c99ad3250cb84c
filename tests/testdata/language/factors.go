// Prime factorisations as linked lists and divisor tables, allocated in the kernel and kept by the host:
// megabytes of live results that must survive a collection and be usable in the next call.
package factors // large

import (
	"runtime"
	"slices"
	"testing"

	"programs/same"
)

type Factor struct {
	Prime, Power int
	Next         *Factor
}

func factorise(n int) *Factor {
	var head *Factor
	tail := &head
	for p := 2; p*p <= n; p++ {
		if n%p != 0 {
			continue
		}
		f := &Factor{Prime: p}
		for ; n%p == 0; n /= p {
			f.Power++
		}
		*tail, tail = f, &f.Next
	}
	if n > 1 {
		*tail = &Factor{Prime: n, Power: 1}
	}
	return head
}

//gokernel:parallel
func Factorise(from, count int) []*Factor {
	lists := make([]*Factor, count)
	for i := range lists {
		lists[i] = factorise(from + i)
	}
	return lists
}

//gokernel:parallel each
func Divisors(f *Factor) []int {
	divisors := []int{1}
	for ; f != nil; f = f.Next {
		known, scale := len(divisors), 1
		for range f.Power {
			scale *= f.Prime
			for _, d := range divisors[:known] {
				divisors = append(divisors, d*scale)
			}
		}
	}
	slices.Sort(divisors)
	return divisors
}

func Check(t *testing.T) {
	const count = 40_000
	want := Factorise(1, count)
	got, err := FactoriseKernel(t.Context(), 1, count)
	same.OK(t, err)
	runtime.GC()
	same.Bits(t, got, want)

	// The lists are ordinary objects now: multiply 12 by 101 on the host.
	got[11].Next.Next = &Factor{Prime: 101, Power: 1}
	want[11].Next.Next = &Factor{Prime: 101, Power: 1}

	tables, err := DivisorsKernel(t.Context(), got)
	same.OK(t, err)
	same.Bits(t, len(tables), count)
	runtime.GC()
	for i := range tables {
		tables[i] = append(tables[i], 0) // must not run into a neighbour
	}
	for i, f := range want {
		if want := append(Divisors(f), 0); !slices.Equal(tables[i], want) {
			t.Fatalf("divisors of entry %d: got %v, want %v", i, tables[i], want)
		}
	}
}
