// Package interp runs IR on one thread, so that tests can compare a function
// with the Go it came from, with itself after a pass, or with a device's result.
//
// Every value is an int64 of bits, in the form that ir.Type.Wrap gives.
//
// This package is part of the compiler and is not offered for import.
package interp

import (
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Machine is memory, and the surroundings of the one thread that runs in it.
type Machine struct {
	MaxSteps   int                  // the most operations that one Call may execute
	Thread     Thread               // where the thread stands in a launch
	Inputs     map[plan.Param]int64 // what Input operations yield
	StackDepth int                  // the depth of calls from which StackRoom is false
	State      int64                // what the Thread operation yields; at first, some zeroed bytes

	DynamicBytes int64 // the size of the Dynamic space

	global memory
	vars   map[*ir.Var]int64
	sites  []site
	steps  int
}

// A Thread holds what the operations of the same names yield, for each axis.
type Thread struct{ LaneID, LaneCount, GroupID, GroupCount [3]int64 }

// New is a machine with empty memory, whose thread is the only one of its launch.
func New() *Machine {
	one := [3]int64{1, 1, 1}
	m := &Machine{
		MaxSteps: 10_000_000,
		Thread:   Thread{LaneCount: one, GroupCount: one},
		Inputs:   map[plan.Param]int64{},
		global:   memory{bytes: make([]byte, nilPage)},
		vars:     map[*ir.Var]int64{},

		StackDepth: maxDepth / 2,
	}
	m.State = m.Alloc(stateBytes)
	return m
}

// ErrSteps is the error of a Call that runs past MaxSteps.
var ErrSteps = errors.New("too many steps")

// A fault is behaviour that the IR leaves undefined. It unwinds to Call.
type fault string

func faultf(format string, args ...any) fault { return fault(fmt.Sprintf(format, args...)) }

func (f fault) Error() string { return string(f) }

// Alloc reserves zeroed global memory, aligned to 16, and returns its address.
func (m *Machine) Alloc(size int64) int64 { return m.global.alloc(size) }

// Bytes is a view of global memory inside one allocation. It lasts until the next Alloc or Call.
func (m *Machine) Bytes(addr, size int64) []byte { return m.global.view(addr, size) }

// Load reads global memory.
func (m *Machine) Load(t ir.Type, addr int64) int64 { return m.global.load(t, addr) }

// Store writes global memory.
func (m *Machine) Store(t ir.Type, addr, bits int64) { m.global.store(t, addr, bits) }

// Bind places a Captured variable or a PackageVar at addr. Constants need no binding.
func (m *Machine) Bind(v *ir.Var, addr int64) { m.vars[v] = addr }

// Call runs f and returns its results. The error is a *Panic or ErrSteps, or
// it describes undefined behaviour, such as a stray access or a division by zero.
func (m *Machine) Call(f *ir.Func, args ...int64) (results []int64, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fault:
			err = r
		default:
			panic(r)
		}
	}()
	m.steps = 0
	return m.call(f, args, 0)
}

// address is where the variable of an Addr lives.
func (m *Machine) address(v *ir.Var) int64 {
	addr, ok := m.vars[v]
	if !ok {
		if v.Kind != ir.Constant {
			panic(faultf("variable %s is not bound", v.Name))
		}
		size := int64(len(v.Data))
		addr = m.Alloc(size)
		copy(m.Bytes(addr, size), v.Data)
		m.Bind(v, addr)
	}
	return addr
}

// local is the address of the variable of a Local. It is never freed, because
// a callee may return that address.
func (m *Machine) local(v *ir.Var) int64 {
	if addr, ok := m.vars[v]; ok {
		return addr
	}
	return m.fresh(v.Layout.Size)
}

// fresh is the address of uninitialised memory.
func (m *Machine) fresh(size int64) int64 {
	addr := m.Alloc(size)
	poison(m.Bytes(addr, size))
	return addr
}
