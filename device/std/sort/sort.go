// Package sort has sort.Slice and its kin without reflection. Go's Sort and
// Stable make the same comparisons and swaps as they do, so equal elements end
// in the same order.
//
// This package is part of the compiler and is not offered for import.
package sort

import "sort"

// A Sorter has a method for each function that it replaces, on the operands of that function.
type Sorter[T any] struct {
	elements []T
	less     func(i, j int) bool
}

func (s *Sorter[T]) Len() int           { return len(s.elements) }
func (s *Sorter[T]) Less(i, j int) bool { return s.less(i, j) }
func (s *Sorter[T]) Swap(i, j int)      { s.elements[i], s.elements[j] = s.elements[j], s.elements[i] }

func (s Sorter[T]) Slice()       { sort.Sort(&s) }
func (s Sorter[T]) SliceStable() { sort.Stable(&s) }

func (s Sorter[T]) SliceIsSorted() bool {
	i := len(s.elements) - 1
	for i > 0 && !s.less(i, i-1) {
		i--
	}
	return i <= 0
}
