package lower

import (
	"cmp"
	"fmt"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// The reasons for refusing Go. Each completes "F cannot run on a device: ".
const (
	goroutine        = "it starts a goroutine; call the function directly, or start it outside the loop"
	usesChannel      = "it uses a channel; write to the elements of a slice, and communicate outside the loop"
	runtimeErrorType = "it asserts a type of package runtime, whose errors have other types on a device; assert to runtime.Error"
	unknownGo        = "it uses a part of Go that gokernel does not know; move that out of the loop"

	hiddenVariable   = "it uses the variable %s.%s, which the standard library keeps to itself; call that package outside the loop"
	hiddenCapture    = "a func literal that it calls uses a variable %s which is hidden where the loop stands; give that variable a name of its own"
	indirectHook     = "it uses %s as a value or through an interface; call it by its name, in a func literal if need be"
	sharedGenerator  = "it reaches %s, whose generator all iterations would share; give each its own, as in rand.New(rand.NewPCG(seed, uint64(i)))"
	instanceVariable = "it calls the variable %s, and a device cannot be told which instance of a generic function that holds; call the function by its name"
	closureVariable  = "it leaves a closure or method value in the variable %s, and those cannot cross to the host; store the data that it needs instead"
	usesCgo          = "it reaches %s, which uses cgo; write that function in Go, or call it outside the loop"
	noBody           = "it has no Go body for a device; write it in Go, or call it outside the loop"
)

// advice says what to do instead of calling the packages of which nothing runs on a device.
var advice = map[string]string{
	"fmt":     "call Sprint, Errorf, Print or their kin directly, or call it outside the loop",
	"log":     "do I/O outside the loop",
	"net":     "do I/O outside the loop",
	"os":      "do I/O outside the loop",
	"reflect": "use concrete types, or reflect outside the loop",
	"runtime": "call it outside the loop",
	"sync":    "use sync/atomic, or lock outside the loop",
	"syscall": "do I/O outside the loop",
}

// unsupported is the reason for refusing an instruction that has no translation.
func unsupported(instr ssa.Instruction) ir.Reason {
	switch instr.(type) {
	case *ssa.Go:
		return goroutine
	case *ssa.MakeChan, *ssa.Send, *ssa.Select, *ssa.UnOp: // the only unary operator left is <-
		return usesChannel
	}
	return unknownGo
}

// whyNotCallable is the reason for refusing a call of fn, or "" if there is none.
func (l *Lowerer) whyNotCallable(fn *ssa.Function) ir.Reason {
	if isWrapper(fn) && len(fn.Blocks) > 0 { // what it calls is judged in turn
		return ""
	}
	if usesSharedGenerator(fn) {
		return ir.Reason(fmt.Sprintf(sharedGenerator, l.displayName(fn)))
	}
	if l.cfg.NeedsC != nil && l.cfg.NeedsC(fn) {
		return ir.Reason(fmt.Sprintf(usesCgo, l.displayName(fn)))
	}
	instead := advice[packagePath(fn)]
	if instead == "" {
		if build(fn); len(fn.Blocks) > 0 || l.libraries[fn.Pkg] {
			return ""
		}
		tree, _, _ := strings.Cut(packagePath(fn), "/")
		instead = cmp.Or(advice[tree], noBody)
	}
	return ir.Reason(fmt.Sprintf("it reaches %s; %s", l.displayName(fn), instead))
}

// usesSharedGenerator reports whether fn is one of the top-level functions that draw random numbers.
func usesSharedGenerator(fn *ssa.Function) bool {
	obj := fn.Object()
	return obj != nil && obj.Exported() && fn.Signature.Recv() == nil && !strings.HasPrefix(obj.Name(), "New") &&
		strings.TrimSuffix(packagePath(fn), "/v2") == "math/rand"
}

// refuse marks the current position as one that cannot run on a device.
func (f *function) refuse(why ir.Reason) { f.EmitAux(ir.Refuse, ir.Void, why) }

func (l *Lowerer) obstacle(fn *ssa.Function) ir.Reason {
	if l.cfg.Obstacle == nil {
		return ""
	}
	return l.cfg.Obstacle(fn)
}

// refuseBody takes the place of a function's translation.
func (f *function) refuseBody(why ir.Reason) {
	f.Block = f.out.NewBlock()
	f.refuse(why)
	var standIns value
	for _, t := range f.out.Results {
		standIns = append(standIns, f.EmitAux(ir.Refuse, t, why))
	}
	f.Return(standIns...)
}

// refuseValue is refuse for something that has a value, and returns a stand-in for it.
func (f *function) refuseValue(v ssa.Value, why ir.Reason) value {
	results := []types.Type{v.Type()}
	if call, ok := v.(*ssa.Call); ok {
		results = typesOf(call.Call.Signature().Results()) // a deferred call has no type
	} else if tuple, ok := v.Type().(*types.Tuple); ok {
		results = typesOf(tuple)
	}
	return f.deliverValues(v, f.refuseResults(results, why))
}

func (f *function) refuseResults(results []types.Type, why ir.Reason) (standIns []value) {
	f.refuse(why)
	for _, t := range results {
		standIns = append(standIns, f.standIn(t, why))
	}
	return standIns
}

// standIn is a value of which the passes know nothing. A constant could make other refusals look unreachable.
func (f *function) standIn(t types.Type, why ir.Reason) (x value) {
	for _, w := range f.carriers(t) {
		x = append(x, f.EmitAux(ir.Refuse, w.typ, why))
	}
	return x
}
