package frontend

import (
	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
)

// Suppose outlines the loops without directives in a unit's own files, as outline.Suppose does.
func Suppose(u *load.Unit) (funcs []*outline.Func) {
	pkg := outlined(u)
	for _, file := range u.Own {
		funcs = append(funcs, outline.Suppose(pkg, file)...)
	}
	return funcs
}
