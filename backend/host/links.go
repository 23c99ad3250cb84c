package host

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/frontend/outline"
)

// A link is the linker symbol of another package's variable, for which a variable of this package stands.
// The compiler takes only one declaration of a symbol, whichever generated files a build has.
type link string

func (l link) digest() string {
	sum := sha256.Sum256([]byte(l))
	return fmt.Sprintf("%x", sum[:6])
}

func (l link) variable() string { return "gokernelLinked_" + l.digest() }

// Of two declarations the linker keeps the larger, which must be the real one, with its pointers.
func (l link) declaration() string {
	return fmt.Sprintf("\n//go:linkname %s %s\nvar %[1]s byte\n", l.variable(), l)
}

// ownFile declares l for every build of pkg.
func (l link) ownFile(pkg *outline.Package) (name string, text []byte) {
	name = "gokernel_gen-link-" + l.digest()
	if strings.HasSuffix(pkg.Types.Name(), "_test") {
		name += "_test"
	}
	return name + ".go", fmt.Appendf(nil, "%spackage %s\n\nimport _ \"unsafe\"\n%s", header, pkg.Types.Name(), l.declaration())
}
