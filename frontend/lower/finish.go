package lower

import (
	"go/token"
	"maps"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// runtimeEntries are the functions of package device/runtime that the passes call.
var runtimeEntries = []string{"Start", "ThreadSize", "Allocate", "AllocateUnused", "Stored", "Keep", "Begin", "End"}

// Launch translates package device/launch. It uses nothing that is numbered for a loop, so all loops can share the result.
func Launch(prog *ssa.Program, cfg Config) map[string]*ir.Func {
	return New(prog, cfg).Library(cfg.Library["launch"])
}

// Finish translates all else that the functions given to Func may run, and fills in what loop needs to know of it.
func (l *Lowerer) Finish(loop *ir.Loop) {
	loop.Library = maps.Collect(maps.All(loop.Library)) // what it has from Launch is shared
	for _, name := range runtimeEntries {
		loop.Library[name] = l.translate(l.cfg.Library["runtime"].Func(name))
	}
	for l.grow() {
	}
	l.dynamic.fromHost = true
	for host := newHostValues(l); l.grow() || host.admit(); {
	}

	loop.Any, loop.Exit, loop.Prints = l.Layout(anyType), l.panics.exit, l.format.prints
	loop.Recovers = l.panics.recovers
	for _, t := range l.dynamic.types {
		loop.Types = append(loop.Types, ir.DynamicTypeInfo{Name: typename.Of(t.typ), Layout: l.Layout(t.typ), Direct: isDirect(t.typ)})
	}
	for _, fn := range l.dynamic.funcs {
		loop.Funcs = append(loop.Funcs, l.describeFunc(fn))
	}
	l.finishData()
}

// grow takes one step towards the fixed point, and reports whether it had any to take.
func (l *Lowerer) grow() bool {
	return l.fillTypeSwitches() || l.fillFuncSwitches() || l.finishPanics() || l.finishFormats() || l.guardMessages()
}

// describeFunc says how generated code can name a func that the kernel may hand to the host.
func (l *Lowerer) describeFunc(fn *dynamicFunc) ir.FuncInfo {
	info, src := ir.FuncInfo{Symbol: fn.symbol, Literal: l.placeOf(fn.source)}, fn.source
	if !fn.made || fn.symbol == "" || src.Pkg == nil || src.Pkg.Func(src.Name()) != src {
		return info
	}
	if path := src.Pkg.Pkg.Path(); src.Pkg == l.cfg.Own || token.IsExported(src.Name()) && !isInternal(path) {
		info.Package, info.Name = path, src.Name()
	}
	return info
}
