package runtime

import (
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/footprint"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An input is the value of a plan.Input.
type input struct {
	bits    uint64
	pointer unsafe.Pointer // if it is one
}

// A load is where the host read an input.
type load struct {
	through int // the input that points there
	footprint.Span
}

const wordBytes = 8

func pointerInput(p unsafe.Pointer) input { return input{uint64(uintptr(p)), p} }

func spanAt(p unsafe.Pointer, size int64) footprint.Span {
	return footprint.Span{Lo: int64(uintptr(p)), Hi: int64(uintptr(p)) + size}
}

// pointee is the memory that a pointer of any type points to.
func pointee(pointer any) (p unsafe.Pointer, size int64) {
	v := reflect.ValueOf(pointer)
	return v.UnsafePointer(), int64(v.Type().Elem().Size())
}

func (e *execution) readInputs() error {
	e.inputs = zeroed(e.inputs, len(e.plan.Inputs))
	for k, in := range e.plan.Inputs {
		var err error
		switch in.Kind {
		case plan.CapturedAddr:
			e.inputs[k] = pointerInput(reflect.ValueOf(e.captured[in.Index]).UnsafePointer())
		case plan.GlobalAddr:
			e.inputs[k] = pointerInput(reflect.ValueOf(e.plan.Globals[in.Index]).UnsafePointer())
		case plan.ConstantAddr:
			e.inputs[k] = pointerInput(constantData(&e.plan.Constants[in.Index]))
		case plan.LoadBits, plan.LoadPointer:
			e.inputs[k], err = e.load(in)
		case plan.NonNil:
			if e.inputs[in.Index].pointer != nil {
				e.inputs[k].bits = 1
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// load does a LoadBits or a LoadPointer.
func (e *execution) load(in plan.Input) (input, error) {
	p := e.inputs[in.Index].pointer
	if p == nil {
		return input{}, nil
	}
	p = unsafe.Add(p, in.Offset)
	if in.Kind == plan.LoadPointer {
		in.Size = wordBytes
	}
	if err := e.claimToRead(p, in.Size); err != nil {
		return input{}, err
	}
	e.loads = append(e.loads, load{in.Index, spanAt(p, in.Size)})
	switch {
	case in.Kind == plan.LoadPointer:
		return pointerInput(*(*unsafe.Pointer)(p)), nil
	case in.Size == 1:
		return input{bits: uint64(*(*uint8)(p))}, nil
	case in.Size == 2:
		return input{bits: uint64(*(*uint16)(p))}, nil
	case in.Size == 4:
		return input{bits: uint64(*(*uint32)(p))}, nil
	}
	return input{bits: *(*uint64)(p)}, nil
}

// object is the memory that a region's pointer gives access to, with or without a slice's spare capacity.
func (e *execution) object(region *plan.Region, spare bool) (footprint.Span, error) {
	p, in := e.inputs[region.Input].pointer, e.plan.Inputs[region.Input]
	size := e.plan.Shapes[region.Target.Shape].Size
	switch {
	case p == nil:
		return footprint.Span{}, nil
	case in.Kind == plan.ConstantAddr:
		return spanAt(p, int64(len(e.plan.Constants[in.Index]))), nil
	case region.Target.Kind == marshal.Pointer:
		return spanAt(p, size), nil
	}
	offset := in.Offset + wordBytes // of the length, which the capacity follows
	if region.Target.Kind == marshal.Slice && spare {
		offset += wordBytes
	}
	count, err := e.load(plan.Input{Kind: plan.LoadBits, Index: in.Index, Offset: offset, Size: wordBytes})
	return spanAt(p, int64(count.bits)*size), err
}
