package outline

import (
	"fmt"
	"go/ast"
	"go/types"
)

// A tally is a histogram whose bins are in a map. On a device a table takes the map's
// place: the probe declares a variable for it, and the stub binds one of the same name.

// Table is the generic type of package device/runtime that needs a [Declare] for every probe.
const Table = "Table"

const tablePath = "github.com/gokernel/gokernel/device/runtime"

func (r rendering) tableName(h *histogram) string { return r.name(fmt.Sprint("table", h.number)) }

// declareTables declares the probe's variables.
func (r rendering) declareTables() (text string) {
	for _, h := range r.histograms {
		if r.mapOf(h.update) != nil {
			text += fmt.Sprintf("var %s *%s[%s, %s]\n", r.tableName(h), alias(tablePath, Table), r.binType(h), r.typeName(h.typ))
		}
	}
	return text
}

func (k *kernel) keyType(m ast.Expr) types.Type { return core(k.info.TypeOf(m)).(*types.Map).Key() }

// binType spells the type of what chooses one of h's bins.
func (r rendering) binType(h *histogram) string {
	if m := r.mapOf(h.update); m != nil {
		return r.typeName(r.keyType(m))
	}
	return "*" + r.typeName(h.typ)
}

// keepMaps uses each variable of the iteration that leads to a tallied map, and may have no other use left.
func (r rendering) keepMaps() (edits []edit) {
	for _, h := range r.histograms {
		for _, u := range h.updates {
			if m := r.mapOf(u); m != nil {
				for id := range r.mentions(m) {
					if v := variable(r.info, id); v != nil && r.aliased(v) != nil {
						edits = append(edits, insert(r.firstStatementAround(v, u.target), "_ = "+v.Name()+"\n"))
					}
				}
			}
		}
	}
	return edits
}
