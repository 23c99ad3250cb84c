package frontend

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/basis"
	"github.com/gokernel/gokernel/frontend/lower"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/ir"
)

// Probed is a unit with the probes of its functions appended.
type Probed struct {
	config lower.Config
	launch map[string]*ir.Func     // translated for the first loop
	files  map[*ast.File]*ast.File // from each file of the unit to its twin with the probes

	finder     *basis.Finder
	translated map[*outline.Func][]*ssa.Function // for any of its loops
}

// Basis is what the loops of f were translated from.
func (p *Probed) Basis(f *outline.Func) basis.Basis { return p.finder.Of(f, p.translated[f]) }

// Loops translates the kernel loops of one instance of f.
func (p *Probed) Loops(f *outline.Func, instance *outline.Instance) []*ir.Loop {
	pkg := p.config.Own
	pkg.Build()
	if p.launch == nil {
		p.launch = lower.Launch(pkg.Prog, p.config)
	}
	literals := map[token.Pos]*ssa.Function{}
	collectLiterals(soleCallee(pkg.Func(instance.Entry)), literals)

	var loops []*ir.Loop
	for _, l := range instance.Loops {
		config := p.config
		config.Obstacle = p.admission(f)
		lowerer := lower.New(pkg.Prog, config)
		iterate, seed, combine := l.Literals(p.files[f.File])
		loop := &ir.Loop{
			Name: l.Name, Func: f.Name, Axes: l.Axes, Library: p.launch,
			Pos:     &ir.Pos{Position: l.Pos, File: filepath.Base(l.Pos.Filename), Func: f.Name},
			Iterate: lowerer.Func(literals[iterate.Pos()]),
			Exact:   l.Exact, Exposed: l.Exposed, Speculated: l.Speculated,
			Header: l.Header, Stranded: l.Stranded, Inner: l.Inner, InOrder: l.InOrder,
			Reduce: l.Reduce, Unchecked: l.Unchecked, FastMath: l.FastMath,
		}
		if seed != nil {
			seeder := literals[seed.Pos()]
			loop.Partial = lowerer.Layout(seeder.Params[0].Type().(*types.Pointer).Elem())
			loop.Seed, loop.Combine = lowerer.Func(seeder), lowerer.Func(literals[combine.Pos()])
		}
		lowerOrder(loop, l.Order(p.files[f.File]), lowerer, func(literal *ast.FuncLit) *ssa.Function { return literals[literal.Pos()] })
		lowerer.Finish(loop)
		loops = append(loops, loop)
	}
	return loops
}

func soleCallee(entry *ssa.Function) *ssa.Function {
	for _, instruction := range entry.Blocks[0].Instrs {
		if call, ok := instruction.(*ssa.Call); ok && call.Call.StaticCallee() != nil {
			return call.Call.StaticCallee()
		}
	}
	panic(entry.Name() + " calls no probe")
}

// collectLiterals records the func literals in fn, at any depth, by their positions.
func collectLiterals(fn *ssa.Function, literals map[token.Pos]*ssa.Function) {
	for _, literal := range fn.AnonFuncs {
		literals[literal.Pos()] = literal
		collectLiterals(literal, literals)
	}
}
