// Package device holds the Go source that is compiled into kernels along with
// the user's: package launch maps iterations to threads, and package math
// replaces functions of the standard one.
//
// This package is part of the compiler and is not offered for import.
package device

import "embed"

// Source has a directory for each package. It is embedded because vendoring
// leaves out packages that nothing imports.
//
//go:embed */*.go
var Source embed.FS
