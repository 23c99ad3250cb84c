package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// The linker lets no generated file reach the standard library's unexported
// variables. Those that kernels meet are tables and sentinel errors. This file
// finds what they are initialised with, and proves that they keep that value.

// An initialiser is what a package's initialisation stores in a variable, or in a part of one. Nil stands for zero.
type initialiser struct {
	whole ssa.Value
	parts map[int64]*initialiser // by field or element, if it is not stored whole
}

// initialiserOf returns that of g, or nil if g may ever be written by anything else.
func initialiserOf(g *ssa.Global) *initialiser {
	g.Pkg.Build()
	uses, in := mentions(g), &initialiser{}
	if !in.gather(g, uses, g.Pkg.Func("init")) || !(readers{}).onlyRead(g, uses, inTable) {
		return nil
	}
	if in.isZero() && sizeOf(elemOf(g.Type())) > 0 && !isLibrary(g.Pkg.Pkg.Path()) {
		return nil // it may be set by assembly or by the linker
	}
	return in
}

func (in *initialiser) isZero() bool { return in == nil || in.whole == nil && len(in.parts) == 0 }

// gather records the stores of the function init through p, and reports whether they are all at constant places.
func (in *initialiser) gather(p ssa.Value, uses []ssa.Instruction, init *ssa.Function) bool {
	part := func(k int64, q ssa.Value) bool {
		if in.parts[k] == nil {
			put(&in.parts, k, &initialiser{})
		}
		return in.parts[k].gather(q, users(q), init)
	}
	for _, use := range uses {
		if use.Parent() != init {
			continue
		}
		ok := true
		switch use := use.(type) {
		case *ssa.FieldAddr:
			ok = part(int64(use.Field), use)
		case *ssa.IndexAddr:
			k, known := use.Index.(*ssa.Const)
			ok = known && part(k.Int64(), use)
		case *ssa.Store:
			if use.Addr != p {
				break
			}
			if literal := loadOf(use.Val); isLiteral(literal) {
				ok = in.gather(literal, users(literal), init)
			} else {
				in.whole = use.Val
			}
		}
		if !ok {
			return false
		}
	}
	return true
}

// contents is the initialiser of the composite literal at p, or nil if p is something else.
func contents(p ssa.Value) *initialiser {
	if in := (&initialiser{}); isLiteral(p) && in.gather(p, users(p), p.Parent()) {
		return in
	}
	return nil
}

// A lead is the way in which a value leads to a table.
type lead uint8

const (
	inTable    lead = iota // it is the address of the variable, or of a part of it
	intoTable              // it holds pointers into the table, or into what the table points to
	viaPrivate             // it is the address of a private variable that holds such pointers
)

// readers are the values that lead to a table and have been looked at.
type readers map[reader]bool

type reader struct {
	ssa.Value
	lead
}

func (r readers) follow(v ssa.Value, how lead) bool {
	if !canWriteThrough(v.Type()) || r[reader{v, how}] {
		return true
	}
	r[reader{v, how}] = true
	return r.onlyRead(v, users(v), how)
}

// onlyRead reports whether the uses of v leave the table as its initialiser made it.
func (r readers) onlyRead(v ssa.Value, uses []ssa.Instruction, how lead) bool {
	return !slices.ContainsFunc(uses, func(use ssa.Instruction) bool { return !r.onlyReads(use, v, how) })
}

func (r readers) onlyReads(use ssa.Instruction, v ssa.Value, how lead) bool {
	switch use := use.(type) {
	case *ssa.BinOp, *ssa.DebugRef:
		return true
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return r.follow(use.(ssa.Value), how)
	case *ssa.UnOp, *ssa.Field, *ssa.Index, *ssa.Slice, *ssa.ChangeType, *ssa.Phi:
		return r.follow(use.(ssa.Value), intoTable)
	case *ssa.Convert:
		return is(use.Type(), types.IsString)
	case *ssa.Store:
		if use.Val == v {
			return isPrivate(baseOf(use.Addr)) && r.follow(baseOf(use.Addr), viaPrivate)
		}
		return how == viaPrivate || how == inTable && use.Parent() == use.Parent().Pkg.Func("init")
	case *ssa.Call:
		return r.calleeOnlyReads(use, v)
	}
	return false
}

func (r readers) calleeOnlyReads(call *ssa.Call, v ssa.Value) bool {
	args := call.Call.Args
	switch builtinName(call) {
	case "len", "cap":
		return true
	case "copy", "append":
		return args[0] != v && !canWriteThrough(elemOf(v.Type()))
	}
	callee := call.Call.StaticCallee()
	if callee == nil {
		return false
	}
	build(callee)
	for i, arg := range args {
		if arg == v && (len(callee.Blocks) == 0 || !r.follow(callee.Params[i], intoTable)) {
			return false
		}
	}
	return true
}

// canWriteThrough reports whether a t leads to memory that may be written. The only interfaces
// that tables may hold are the results of errors.New, which do not.
func canWriteThrough(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return canWriteThrough(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(v *types.Var) bool { return canWriteThrough(v.Type()) })
	}
	return hasPointers(t) && !is(t, types.IsString) && !types.IsInterface(t)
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
