// Package emit holds what the OpenCL and PTX printers share: the rules for a
// kernel, the way out of SSA form, and safe spellings of the user's text.
//
// This package is part of the compiler and is not offered for import.
package emit

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/gokernel/gokernel/ir"
)

var kernelName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func checkKernel(f *ir.Func) error {
	switch {
	case !kernelName.MatchString(f.Name):
		return errors.New("the name is not a C identifier")
	case len(f.Results) > 0:
		return errors.New("it has results")
	}
	for _, p := range f.Params {
		if p.Type != ir.I64 && p.Type != ir.Ptr {
			return fmt.Errorf("parameter %d is %s, not a 64-bit word", p.Int, p.Type)
		}
	}
	return checkBody(f)
}

func checkCallee(f *ir.Func) error {
	for v := range f.Values() {
		if v.Op == ir.Barrier || v.Space == ir.Group || v.Space == ir.Dynamic {
			return errors.New("only a kernel may have barriers and group memory")
		}
	}
	return checkBody(f)
}

func checkBody(f *ir.Func) error {
	if len(f.Blocks) == 0 {
		return errors.New("it has no body")
	}
	for v := range f.Values() {
		switch v.Op {
		case ir.Invalid, ir.Copy, ir.Addr, ir.Local, ir.Input, ir.Alloc, ir.Distance, ir.MakeFunc, ir.FuncCode, ir.FuncEnv,
			ir.Thread, ir.StackRoom, ir.Try, ir.Check, ir.Observe, ir.Unseen, ir.Refuse, ir.Panic, ir.Raise:
			return fmt.Errorf("%s was not lowered", v.Op)
		case ir.Accumulate:
			if v.HasTable() || !ir.IsNative(v.Operator(), v.Args[1].Type) {
				return fmt.Errorf("%s was not lowered", v.Op)
			}
		}
		if !reaches(v.Op, v.Space) {
			return fmt.Errorf("%s is outside global memory", v.Op)
		}
	}
	return nil
}

func reaches(op ir.Op, space ir.Space) bool {
	return space == ir.Global || op == ir.Load || op == ir.Store ||
		space == ir.Group && (op == ir.LoadVec || op == ir.StoreVec) ||
		space == ir.Dynamic && (op == ir.Accumulate || op.Is(ir.Atomic))
}

// UsesDynamic reports whether f takes group memory from its launch.
func UsesDynamic(f *ir.Func) bool {
	for v := range f.Values() {
		if v.Space == ir.Dynamic {
			return true
		}
	}
	return false
}

// Parts gives the type and number of the parts that a LoadVec or StoreVec moves.
func Parts(v *ir.Value) (t ir.Type, count int) {
	if v.Op == ir.StoreVec {
		return v.Args[1].Type, len(v.Args) - 1
	}
	return ir.IntOfSize(16 / v.Int), int(v.Int)
}

// BlockSize is the size at which to declare the Private or Group space of f, or 0
// if f needs none. A space of no bytes is still named by accesses that never run.
func BlockSize(f *ir.Func, space ir.Space) int64 {
	size := f.PrivateBytes
	if space == ir.Group {
		size = f.GroupBytes
	}
	for v := range f.Values() {
		if v.Space == space {
			return max(size, 16)
		}
	}
	return 0
}
