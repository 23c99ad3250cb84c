// Package tests takes whole programs from source to result, as a user's module would.
//
// A program is one file, testdata/GROUP/NAME.go, and a package of its own. Its
// func Check(*testing.T) calls its stubs and compares them with the plain
// functions. Comments say what else is expected of it:
//
//	// refuse          generating fails, and points only at lines so marked
//	// refuse: TEXT    and says TEXT about this one
//	// in order        some of its loops may be left to the host
//	// large           it is too slow for a simulator, and -short leaves it out
//	// race            it is also run under the race detector
//
// The flag -programs takes a regular expression for the GROUP/NAME to build.
package tests
