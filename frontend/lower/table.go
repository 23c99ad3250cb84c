package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// The linker lets no generated file reach the standard library's unexported
// variables. Those that kernels meet are tables, which this file evaluates.

// evaluate returns the bytes of g, if it is unexported, holds no pointers, is
// initialised with constants, and is never written again.
func (l *Lowerer) evaluate(g *ssa.Global) (data []byte, ok bool) {
	t := elemOf(g.Type())
	if token.IsExported(g.Name()) || hasPointers(t) {
		return nil, false
	}
	g.Pkg.Build()
	e := &evaluator{layouts: &l.layouts, data: make([]byte, sizeOf(t)), seen: map[ssa.Value]bool{}}
	// One without an initialiser may be set by assembly or by the linker.
	return e.data, e.follow(g, mentions(g), 0) && e.initialised
}

type evaluator struct {
	*layouts
	data        []byte
	initialised bool
	seen        map[ssa.Value]bool
}

// anywhere is the offset of an address that is not known when generating.
const anywhere = -1

// follow applies the uses of p, which points offset bytes into the table, and
// reports whether each is a read or a part of the initialiser.
func (e *evaluator) follow(p ssa.Value, uses []ssa.Instruction, offset int64) bool {
	derived := func(q ssa.Value, further int64) bool {
		return e.follow(q, users(q), either(offset == anywhere || further == anywhere, anywhere, offset+further))
	}
	for _, use := range uses {
		var ok bool
		switch use := use.(type) {
		case *ssa.UnOp, *ssa.DebugRef:
			ok = true
		case *ssa.FieldAddr:
			ok = derived(use, e.members(elemOf(p.Type()))[use.Field].offset)
		case *ssa.IndexAddr:
			if k, known := use.Index.(*ssa.Const); known {
				ok = derived(use, k.Int64()*sizeOf(elemOf(use.Type())))
			} else {
				ok = derived(use, anywhere)
			}
		case *ssa.Store:
			if use.Val == p {
				ok = e.isOnlyReadThrough(use.Addr)
			} else {
				ok = use.Parent() == use.Parent().Pkg.Func("init") && offset != anywhere && e.initialise(use.Val, offset)
			}
		}
		if !ok {
			return false
		}
	}
	return true
}

// isOnlyReadThrough reports whether the variable at p, which holds a pointer into the table, serves only to read it.
func (e *evaluator) isOnlyReadThrough(p ssa.Value) bool {
	if !isPrivate(p) {
		return false
	}
	if e.seen[p] {
		return true
	}
	e.seen[p] = true
	return !slices.ContainsFunc(users(p), func(user ssa.Instruction) bool {
		load, ok := user.(*ssa.UnOp)
		return ok && !e.follow(load, users(load), anywhere)
	})
}

// initialise writes v, a constant or a composite literal of them, at offset.
func (e *evaluator) initialise(v ssa.Value, offset int64) bool {
	e.initialised = true
	if literal := loadOf(v); isPrivate(literal) {
		return e.follow(literal, users(literal), offset)
	}
	c, ok := v.(*ssa.Const)
	if ok && c.Value != nil {
		for _, bits := range bitsOf(c) {
			for range scalarType(c.Type()).Size() {
				e.data[offset] = byte(bits)
				offset, bits = offset+1, bits>>8
			}
		}
	}
	return ok
}

// mentions lists the instructions of g's package that have g as an operand.
func mentions(g *ssa.Global) (uses []ssa.Instruction) {
	var scan func(*ssa.Function)
	scan = func(fn *ssa.Function) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return *operand == g }) {
					uses = append(uses, instr)
				}
			}
		}
		for _, literal := range fn.AnonFuncs {
			scan(literal)
		}
	}
	for _, member := range g.Pkg.Members {
		if fn, ok := member.(*ssa.Function); ok {
			scan(fn)
		} else if named, ok := member.Type().(*types.Named); ok && named.Obj() == member.Object() {
			for method := range named.Methods() {
				scan(g.Pkg.Prog.FuncValue(method))
			}
		}
	}
	return uses
}
