package load

import (
	"slices"
	"strings"
)

const module = "github.com/gokernel/gokernel"

// hostOnly are the trees of packages that are of no use without an operating
// system. Only their declarations are checked, which saves most of the time
// that loading would take, and a kernel that calls into them is refused.
var hostOnly = []string{
	"context", "crypto/tls", "crypto/x509", "database", "flag", "fmt", "internal", "log", "net", "os",
	"plugin", "reflect", "runtime", "sync", "syscall", "testing", "unique", "vendor", "weak",
}

// pure are the exceptions in those trees.
var pure = []string{
	"internal/abi", "internal/bytealg", "internal/byteorder", "internal/chacha8rand", "internal/filepathlite", "internal/itoa",
	"internal/race", "internal/strconv", "internal/stringslite", "net/url", "sync/atomic",
}

// ownHostOnly are the trees that come with an import of package gokernel.
var ownHostOnly = []string{module + "/runtime", module + "/marshal", "github.com/ebitengine/purego"}

// runsOnDevice reports whether a kernel may have use for the function bodies of a package.
func runsOnDevice(path string, standard bool) bool {
	holds := func(tree string) bool { return strings.HasPrefix(path+"/", tree+"/") }
	if standard {
		return !slices.ContainsFunc(hostOnly, holds) || slices.Contains(pure, path)
	}
	return path != module && !slices.ContainsFunc(ownHostOnly, holds)
}
