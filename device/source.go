// Package device holds the Go source that is compiled into kernels along with
// the user's. Package launch maps iterations to threads. Package runtime is what
// Go's own runtime is on the host: the heap, maps, strings and panics.
//
// A package under std stands for the standard one at the same path.
// Each of its exported functions and variables replaces the one of that name there.
//
// This package is part of the compiler and is not offered for import.
package device

import "embed"

// Source has a directory for each package. It is embedded because vendoring
// leaves out packages that nothing imports.
//
//go:embed launch runtime std
var Source embed.FS
