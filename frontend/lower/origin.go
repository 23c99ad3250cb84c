package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// The host sends a slice's elements (see spare.go), but for a *T only the T, and for an
// unsafe.Pointer nothing. This file traces unsafe pointers back, within one
// function, to tell how much memory a device has around them.

// An origin is what is known of where a pointer points.
type origin struct {
	kind    originKind
	object  types.Type // for inObject and inVariable
	offset  int64      // from the start of the object or element
	varying bool       // the offset is not constant

	slice ssa.Value // for inSequence, the one that has the element, if any
	index ssa.Value // of that element; nil for unsafe.SliceData, where it may lie beyond the length

	pointee types.Type // what it pointed to when it last had a type, if that is known
	moved   bool       // there has been arithmetic on it since
	aligned int64      // a power of two that divides its address
}

type originKind uint8

const (
	foreign    originKind = iota // an unsafe.Pointer out of memory, which may be the host's
	relayed                      // one that is a parameter, a result, or a variable with several assignments
	inObject                     // into what a typed pointer points to
	inVariable                   // into a variable
	inSequence                   // into a slice, string or array
)

// holds reports whether the device has size bytes there, or all that Go lets a program reach if size is negative.
func (o origin) holds(size int64) bool {
	switch {
	case o.kind == inSequence:
		return true
	case size < 0 || o.varying:
		_, isArray := o.object.Underlying().(*types.Array)
		return isArray || o.kind == inVariable
	}
	return o.offset >= 0 && o.offset+size <= sizeOf(o.object)
}

func (o origin) isAligned(alignment int64) bool { return o.aligned >= alignment }

// plus is the origin after adding n bytes, or subtracting them if sign is negative.
func (o origin) plus(n ssa.Value, sign int64) origin {
	if c, ok := n.(*ssa.Const); ok {
		o.offset += sign * bitsOf(c)[0]
	} else {
		o.varying = true
	}
	o.moved, o.aligned = true, min(o.aligned, evenness(n))
	return o
}

// evenness is a power of two that divides n, and at most that of a word.
func evenness(n ssa.Value) int64 {
	const word = 8
	switch n := definition(n).(type) {
	case *ssa.Const:
		bits := bitsOf(n)[0] | word
		return bits & -bits
	case *ssa.BinOp:
		if n.Op == token.MUL {
			return min(evenness(n.X)*evenness(n.Y), word)
		}
	}
	return 1
}

// originOf traces a typed pointer, an unsafe one, or an integer that has a pointer behind it.
func originOf(v ssa.Value) origin {
	v = definition(v)
	o := derivation(v)
	if p, ok := v.Type().Underlying().(*types.Pointer); ok {
		o.pointee, o.moved, o.aligned = p.Elem(), false, sizes.Alignof(p.Elem())
	}
	return o
}

func derivation(v ssa.Value) origin {
	switch v := v.(type) {
	case *ssa.Const: // nil has nothing around it to miss
		return origin{kind: inSequence}
	case *ssa.IndexAddr:
		if isSlice(v.X.Type()) {
			return origin{kind: inSequence, slice: v.X, index: v.Index}
		}
		array := originOf(v.X)
		return origin{kind: inSequence, slice: array.slice, index: array.index, varying: true}
	case *ssa.Alloc, *ssa.Global:
		return origin{kind: inVariable, object: elemOf(v.Type())}
	case *ssa.FieldAddr:
		o := originOf(v.X)
		fields := slices.Collect(elemOf(v.X.Type()).Underlying().(*types.Struct).Fields())
		o.offset += sizes.Offsetsof(fields)[v.Field]
		return o
	case *ssa.ChangeType:
		return originOf(v.X)
	case *ssa.Convert:
		return originOf(v.X)
	case *ssa.BinOp:
		if v.Op == token.ADD || v.Op == token.SUB {
			return originOf(v.X).plus(v.Y, either[int64](v.Op == token.ADD, 1, -1))
		}
		o := originOf(v.X)
		o.varying, o.moved, o.aligned = true, true, 1
		return o
	case *ssa.Call:
		switch name := builtinName(v); {
		case name == "Add":
			return originOf(v.Call.Args[0]).plus(v.Call.Args[1], 1)
		case name == "SliceData":
			return origin{kind: inSequence, slice: v.Call.Args[0]}
		case name == "StringData":
			return origin{kind: inSequence}
		case calleeName(v) == noEscape:
			return originOf(v.Call.Args[0])
		}
	}
	if p, ok := v.Type().Underlying().(*types.Pointer); ok {
		return origin{kind: inObject, object: p.Elem()}
	}
	return origin{kind: either(isRelayed(v), relayed, foreign)}
}

const noEscape = "internal/abi.NoEscape"

// isRelayed reports whether v is a value that some function which runs on the device has handed on.
func isRelayed(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Parameter:
		return true
	case *ssa.Extract:
		return isRelayed(v.Tuple)
	case *ssa.Call:
		callee := v.Call.StaticCallee()
		return builtinName(v) == "" && (callee == nil || !isTrusted(callee))
	}
	return isPrivate(loadOf(v))
}

// handsOnUnknown reports whether fn passes, returns or assigns an unsafe.Pointer around which a device may lack memory.
func handsOnUnknown(fn *ssa.Function) bool {
	isUnknown := func(v ssa.Value) bool {
		if !isUnsafePointer(v.Type()) {
			return false
		}
		o := originOf(v)
		return o.kind == foreign || o.kind == inObject && !o.holds(-1)
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			var handed []ssa.Value
			switch instr := instr.(type) {
			case ssa.CallInstruction:
				if call := instr.Value(); call == nil || builtinName(call) == "" && calleeName(call) != noEscape {
					handed = instr.Common().Args
				}
			case *ssa.Return:
				handed = instr.Results
			case *ssa.Store:
				if isPrivate(instr.Addr) && soleValue(instr.Addr) == nil {
					handed = []ssa.Value{instr.Val}
				}
			}
			if slices.ContainsFunc(handed, isUnknown) {
				return true
			}
		}
	}
	return false
}

// pointerBehind is the unsafe.Pointer from which the integer v is computed, or nil.
func pointerBehind(v ssa.Value) ssa.Value {
	switch v := definition(v).(type) {
	case *ssa.Convert:
		if isUnsafePointer(v.X.Type()) {
			return v.X
		}
	case *ssa.BinOp:
		if slices.Contains([]token.Token{token.ADD, token.SUB, token.AND, token.AND_NOT, token.XOR}, v.Op) {
			return pointerBehind(v.X)
		}
	}
	return nil
}

// definition looks through the variables that only name a value.
func definition(v ssa.Value) ssa.Value {
	if named := soleValue(loadOf(v)); named != nil {
		return definition(named)
	}
	return v
}

// soleValue is what the variable at p holds, if it is assigned where it is declared and nowhere else.
func soleValue(p ssa.Value) (v ssa.Value) {
	if !isPrivate(p) || !isAssignedAtOnce(p.(*ssa.Alloc)) {
		return nil
	}
	for _, user := range users(p) {
		if store, ok := user.(*ssa.Store); ok && v == nil {
			v = store.Val
		} else if loadOf(user) == nil {
			return nil
		}
	}
	return v
}

// builtinName is the built-in function that v calls, or "".
func builtinName(v ssa.Value) string {
	if call, ok := v.(*ssa.Call); ok {
		if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// calleeName is the full name of the function that call is known to call, or "".
func calleeName(call *ssa.Call) string {
	if callee := call.Call.StaticCallee(); callee != nil {
		return callee.String()
	}
	return ""
}
