package frontend

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/lower"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/ir"
)

// lowerOrder gives loop its scans and filters.
func lowerOrder(loop *ir.Loop, o outline.Order, lowerer *lower.Lowerer, function func(*ast.FuncLit) *ssa.Function) {
	pointee := func(p *ssa.Parameter) types.Type { return p.Type().(*types.Pointer).Elem() }
	if o.Filters != nil {
		for _, p := range function(o.Filters).Params {
			loop.Filters = append(loop.Filters, lowerer.Layout(pointee(p)))
		}
	}
	if o.Start != nil {
		state := pointee(function(o.Start).Params[0])
		loop.Scan = &ir.Scan{
			State: lowerer.Layout(state), Starts: lowerer.Offsets(state, o.Leaders), Exact: o.Exact, Repeated: o.Repeated,
			Start: lowerer.Func(function(o.Start)), Seed: lowerer.Func(function(o.Seed)), Combine: lowerer.Func(function(o.Combine)),
		}
	}
}
