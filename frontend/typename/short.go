package typename

import (
	"go/types"
	"strings"

	"github.com/gokernel/gokernel/marshal"
)

// Short returns the name that %T and the texts of run-time errors give a type.
func Short(t types.Type) string {
	return strings.ReplaceAll(printed.spell(types.Default(t)), marshal.Inexact, "")
}
