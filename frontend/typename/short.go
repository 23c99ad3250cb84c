package typename

import (
	"go/types"
	"strings"

	"github.com/gokernel/gokernel/marshal"
)

// An Enclosing gives the type arguments of the instance of a generic function that declares a type, if one does.
type Enclosing func(*types.Named) []types.Type

// Printed returns the name that %T and the texts of run-time errors give a type.
func Printed(t types.Type, enclosing Enclosing) string {
	return strings.ReplaceAll(speller{printed, enclosing}.spell(types.Default(t)), marshal.Inexact, "")
}

// Short is Printed without the type arguments of enclosing functions.
func Short(t types.Type) string { return Printed(t, nil) }
