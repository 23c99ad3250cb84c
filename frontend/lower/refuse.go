package lower

import (
	"fmt"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// The reasons for refusing Go. Each completes "F cannot run on a device: ".
const (
	appends        = "it calls append, which is not supported yet; write to the elements of a slice made before the loop"
	makesSlice     = "it makes a slice whose size is not constant, which is not supported yet; use an array, or make the slice before the loop"
	buildsString   = "it builds a string, or a slice from one, which is not supported yet; do that before or after the loop"
	usesMap        = "it uses a map, which is not supported yet; use a slice or an array"
	usesInterface  = "it uses an interface value, which is not supported yet; use a concrete type or a type parameter"
	funcValue      = "it uses a func value, which is not supported yet; call the function by its name"
	comparesOpaque = "it compares interfaces, channels or unsafe pointers, which is not supported yet; compare them with nil, or before the loop"
	defers         = "it uses defer or recover, which is not supported yet; do that outside the loop"
	panicValue     = "it panics with a value that is not a constant of type string, which is not supported yet; use a constant string"
	usesUnsafe     = "it uses package unsafe, which is not supported yet; convert before the loop"
	prints         = "it prints, which is not supported yet; store the values, and print them after the loop"
	goroutine      = "it starts a goroutine; call the function directly, or start it outside the loop"
	usesChannel    = "it uses a channel; write to the elements of a slice, and communicate outside the loop"
	callsC         = "it calls C; write that function in Go, or call it outside the loop"
	unknownGo      = "it uses a part of Go that gokernel does not know; move that out of the loop"

	hiddenVariable = "it uses the variable %s.%s, which the standard library keeps to itself; call that package outside the loop"
	noBody         = "it has no Go body for a device; write it in Go, or call it outside the loop"
)

// advice says what to do instead of calling the packages of which nothing runs on a device.
var advice = map[string]string{
	"fmt":         "fmt is not supported yet: store the values, and format them after the loop",
	"log":         "do I/O outside the loop",
	"net":         "do I/O outside the loop",
	"os":          "do I/O outside the loop",
	"reflect":     "use concrete types, or reflect outside the loop",
	"runtime":     "call it outside the loop",
	"sync":        "use sync/atomic, or lock outside the loop",
	"sync/atomic": "sync/atomic is not supported yet: accumulate under //gokernel:reduce",
	"syscall":     "do I/O outside the loop",
}

// unsupported is the reason for refusing an instruction that has no translation.
func unsupported(instr ssa.Instruction) ir.Reason {
	switch instr.(type) {
	case *ssa.Go:
		return goroutine
	case *ssa.Defer:
		return defers
	case *ssa.MakeChan, *ssa.Send, *ssa.Select, *ssa.UnOp: // the only unary operator left is <-
		return usesChannel
	case *ssa.MakeMap, *ssa.MapUpdate, *ssa.Lookup:
		return usesMap
	case *ssa.MakeSlice:
		return makesSlice
	case *ssa.TypeAssert:
		return usesInterface
	}
	return unknownGo
}

// whyNotCallable is the reason for refusing a call of fn, or "" if there is none.
func (l *Lowerer) whyNotCallable(fn *ssa.Function) ir.Reason {
	if strings.HasPrefix(fn.Name(), "_Cfunc_") {
		return callsC
	}
	instead := advice[packagePath(fn)]
	if instead == "" {
		if build(fn); len(fn.Blocks) > 0 || l.libraries[fn.Pkg] {
			return ""
		}
		instead = noBody
	}
	return ir.Reason(fmt.Sprintf("it reaches %s; %s", l.displayName(fn), instead))
}

// refuse marks the current position as one that cannot run on a device.
func (f *function) refuse(why ir.Reason) {
	// The operands of a call such as fmt.Println(x) are boxed just before it. They share its refusal, to be reported once.
	for _, box := range f.boxes {
		if box.Pos.Line >= f.Pos.Line {
			box.Aux, box.Pos = why, f.Pos
		}
	}
	f.boxes = nil
	f.EmitAux(ir.Refuse, ir.Void, why)
}

// refuseValue is refuse for something that has a value, and returns a stand-in for it.
func (f *function) refuseValue(v ssa.Value, why ir.Reason) value {
	f.refuse(why)
	tuple, ok := v.Type().(*types.Tuple)
	if !ok {
		return f.standIn(v.Type(), why)
	}
	for part := range tuple.Variables() {
		f.tuples[v] = append(f.tuples[v], f.standIn(part.Type(), why))
	}
	return nil
}

// standIn is a value of which the passes know nothing. A constant could make other refusals look unreachable.
func (f *function) standIn(t types.Type, why ir.Reason) (x value) {
	for _, w := range f.carriers(t) {
		x = append(x, f.EmitAux(ir.Refuse, w.typ, why))
	}
	return x
}

// box translates a conversion to an interface type.
func (f *function) box(v ssa.Value) value {
	if all := users(v); len(all) == 1 {
		if looksInsideBoxes(all[0]) {
			return nil
		}
		f.moveTo(all[0].Pos()) // an implicit conversion has no position of its own
	}
	x := f.standIn(v.Type(), usesInterface)
	f.boxes = append(f.boxes, x...)
	return x
}

func looksInsideBoxes(instr ssa.Instruction) bool {
	if call, ok := instr.(*ssa.Call); ok {
		return isObserver(call.Call.StaticCallee())
	}
	_, ok := instr.(*ssa.Panic)
	return ok
}
