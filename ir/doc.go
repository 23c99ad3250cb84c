// Package ir is the compiler's intermediate representation: functions of basic
// blocks in SSA form, over scalar values only.
//
// Aggregates never appear as values. The front end spreads them over several
// scalars or leaves them in a local, and memory has Go's amd64 layout. Integers
// have no sign; operations do. One table, in op.go, describes every operation.
//
// This package is part of the compiler and is not offered for import.
package ir
