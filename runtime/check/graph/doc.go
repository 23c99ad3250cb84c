// Package graph copies and compares all that a function can reach.
//
// [Take] walks from the arguments and package variables, merges the address
// ranges that overlap, and saves each once. Cycles, sharing, interior pointers
// and overlapping slices need no more than that. From the [Snapshot] come any
// number of [World]s, each the same graph at other addresses, and [Compare] finds
// where two of them have come to differ.
//
// Code names package variables by address, so what they lead to cannot move.
// Worlds take turns with that memory.
//
// Other goroutines may be using the elements and fields that the function does
// not. So the caller's memory is read unseen by the race detector, and a field
// that the function never names is not followed to anything that holds pointers.
//
// This package serves GOKERNEL_CHECK and is not offered for import.
package graph
