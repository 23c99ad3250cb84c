// Package math holds the functions that kernels use in place of the standard
// ones of the same names. It is plain Go, compiled for devices like a user's code.
//
// Go's portable versions choose among ranges and divide often, which is slow
// where neighbouring threads must take every path that one of them takes. These
// follow one path for all ordinary arguments (Erf has two), with fused
// multiply-adds and no tables. They use only correctly rounded operations, so
// all devices give the same bits. Special cases are as in Go.
//
// # Coefficients
//
// Each approximation minimises the greatest relative error of the function's
// result. They were fitted with mpmath at 60 digits, by Lawson's reweighted
// least squares on Chebyshev nodes (a quotient linearised about its previous
// denominator). Coefficients were then rounded one by one from the highest
// degree down, and the rest fitted again each time. Those that can bear it keep
// only 21 bits, which fit inside a GPU instruction.
//
// This package is part of the compiler and is not offered for import.
package math
