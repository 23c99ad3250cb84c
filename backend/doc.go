// Package backend holds the tests that bind its two printers, opencl and ptx, to
// one meaning: the same kernels run on each device and in the interpreter. They
// read no files, so their binary runs on a GPU machine that has no checkout.
//
// This package is part of the compiler and is not offered for import.
package backend
