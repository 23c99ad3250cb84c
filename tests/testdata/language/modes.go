// Column statistics for any ordered type: a generic kernel (types=), a generic container,
// range-over-func iterators with early exits, and sorting with slices and sort.
package modes // large

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"programs/same"
)

// present yields the values that are not the zero value, which marks a missing one.
func present[T comparable](values iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		var missing T
		for v := range values {
			if v != missing && !yield(v) {
				return
			}
		}
	}
}

// runs yields each value of a sorted slice once, with its multiplicity.
func runs[T comparable](sorted []T) iter.Seq2[T, int] {
	return func(yield func(T, int) bool) {
		start := 0
		for i := 1; i <= len(sorted); i++ {
			if i == len(sorted) || sorted[i] != sorted[start] {
				if !yield(sorted[start], i-start) {
					return
				}
				start = i
			}
		}
	}
}

type Count[T any] struct {
	Value T
	N     int
}

type Top[T any] []Count[T]

func (t *Top[T]) Offer(v T, n, keep int) {
	at := sort.Search(len(*t), func(i int) bool { return (*t)[i].N < n })
	*t = slices.Insert(*t, at, Count[T]{v, n})
	*t = (*t)[:min(len(*t), keep)]
}

func median[T comparable](sorted []T) (m T) {
	seen := 0
	for v, n := range runs(sorted) {
		if seen += n; 2*seen >= len(sorted) {
			return v
		}
	}
	return m
}

type Summary[T any] struct {
	Median T
	Modes  Top[T]
}

//gokernel:parallel types=int32,float64,string
func Describe[T cmp.Ordered](columns [][]T, keep int) []Summary[T] {
	out := make([]Summary[T], len(columns))
	for i, column := range columns {
		sorted := slices.Sorted(present(slices.Values(column)))
		out[i].Median = median(sorted)
		for v, n := range runs(sorted) {
			out[i].Modes.Offer(v, n, keep)
		}
	}
	return out
}

func check[T cmp.Ordered](t *testing.T, draw func(*rand.Rand) T) {
	r := rand.New(rand.NewPCG(10, 1))
	columns := make([][]T, 260)
	for i := range columns {
		for range i {
			columns[i] = append(columns[i], draw(r))
		}
	}
	got, err := DescribeKernel(t.Context(), columns, 3)
	same.OK(t, err)
	same.Bits(t, got, Describe(columns, 3))
}

func Check(t *testing.T) {
	cities := []string{"", "Oslo", "Lima", "Zürich", "Lagos", "La Paz", "Osaka", "Quito"}
	check(t, func(r *rand.Rand) int32 { return r.Int32N(60) - 20 })
	check(t, func(r *rand.Rand) float64 { return float64(r.IntN(40)) / 8 })
	check(t, func(r *rand.Rand) string { return cities[r.IntN(len(cities))] })
}
