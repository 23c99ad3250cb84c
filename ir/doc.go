// Package ir is the compiler's intermediate representation: functions of basic
// blocks in SSA form, over scalar values only.
//
// Aggregates never appear as values. The front end spreads them over several
// scalars or leaves them in a local, and memory has Go's amd64 layout. Integers
// have no sign; operations do. One table, in op.go, describes every operation.
//
// # Text
//
// Func.String prints a function and Parse reads it back, without positions:
//
//	func sum(ptr %p, i64 %n) f32 {
//	@entry:
//		jump @loop
//	@loop:
//		%i = i64 phi @entry 0, @loop %next
//		%s = f32 phi @entry 0.0:f32, @loop %s.1
//		%1 = i64 mul %i, 4
//		%2 = ptr offset %p, %1
//		%3 = f32 load {plain} %2     # a comment
//		%s.1 = f32 fadd %s, %3
//		%next = i64 add %i, 1
//		%4 = bool lts %next, %n
//		branch %4, @loop, @done
//	@done:
//		return %s.1
//	}
//
// A name is quoted where it must be, and a suffix such as .1 tells apart things
// of one name. Constants are true, false, nil, 1 (an i64), 1.5 (an f64), or have
// their type after a colon; a NaN is its bits in hexadecimal. Value.Int and
// Value.Space follow the operation, as in extract.1, load.private and
// accumulate.add.dynamic. Then comes the Aux, in braces:
//
//	Var      {automatic x 8}  {captured x 8 unaliased}  {package x 8 "path"}  {constant x 2 "hi"}
//	Ref      {plain}  {plain in X}  {pointer to node:16 in next}  {dynamictype of "error" wild}
//	Source   {axiscount 1}
//	Func     {name}
//	Failure  {index signed}  {explicit "message"}
//	Reason   {"text"}
//
// A Layout is its size, after its name if it has one. Its slots, each an offset
// and a Ref or an array, are on a line outside the function:
//
//	layout node:40 0 {pointer to node:40}, 8 array 2 string:16
//
// A function without a body is a declaration. A kernel's results are followed by
// any of lanes=N, groups=N, private=N, group=N and fastmath; any function's by runtime. A
// Dispatch ends a declaration:
//
//	func area(i64 %type, ptr %value) f64 dispatch 1 {circle}, 2 host {square}, default {foreign}
//
// This package is part of the compiler and is not offered for import.
package ir
