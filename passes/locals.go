package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	maxPrivateBytes = 2 << 10 // devices reserve this much for every thread that they could run
	localAlignment  = 16
)

// placeLocals gives each variable that is still in memory its place: private
// memory if it is small and every access is known to go there, since OpenCL has
// no pointers that could point to either; otherwise the thread's frame in global memory.
func placeLocals(u *unit) {
	for _, k := range u.kernels {
		private := privateLocals(k.Func)
		for v := range k.Values() {
			if (v.Op == ir.Load || v.Op == ir.Store) && slices.ContainsFunc(origins(v.Args[0]), func(o *ir.Value) bool { return private[o] }) {
				v.Space = ir.Private
			}
		}
		var framed []*ir.Value
		for v := range k.Values() {
			switch {
			case v.Op != ir.Local:
			case private[v]:
				at, size := max(k.PrivateBytes, localAlignment), localSize(v) // 0 would be nil
				k.PrivateBytes = at + size
				v.Replace(k.Const(ir.Ptr, at))
			default:
				framed = append(framed, v)
				k.plan.Frame += localSize(v)
			}
		}
		if len(framed) > 0 {
			atEntry(k.Func, func(b *ir.Builder) { u.placeInFrame(b, framed, k.plan.Frame) })
		}
		k.Sweep()
	}
}

func localSize(local *ir.Value) int64 {
	return (max(local.Var().Layout.Size, 1) + localAlignment - 1) &^ (localAlignment - 1)
}

func privateLocals(f *ir.Func) map[*ir.Value]bool {
	private := map[*ir.Value]bool{}
	var together [][]*ir.Value // origins that must be in one space
	var total int64
	for v := range f.Values() {
		switch {
		case v.Op == ir.Local && total+localSize(v) <= maxPrivateBytes:
			private[v], total = true, total+localSize(v)
		case v.Op == ir.Load || v.Op == ir.Store:
			together = append(together, origins(v.Args[0]))
		case v.Op.Is(ir.Comparison) && v.Args[0].Type == ir.Ptr:
			together = append(together, append(origins(v.Args[0]), origins(v.Args[1])...))
		}
		if p, ok := storedPointer(v); ok {
			together = append(together, append(origins(p), v)) // it comes back from a Load, as a global pointer
		}
	}
	for before := -1; before != len(private); {
		before = len(private)
		for _, group := range together {
			if slices.ContainsFunc(group, func(o *ir.Value) bool { return !private[o] }) {
				for _, o := range group {
					delete(private, o)
				}
			}
		}
	}
	return private
}

func (u *unit) placeInFrame(b *ir.Builder, locals []*ir.Value, frameSize int64) {
	thread := b.Long(0)
	for axis := range plan.MaxAxes {
		thread = b.Op(ir.Add, b.Op(ir.Mul, thread, threadPlace(b, ir.GroupCount, axis)), threadPlace(b, ir.GroupID, axis))
		thread = b.Op(ir.Add, b.Op(ir.Mul, thread, threadPlace(b, ir.LaneCount, axis)), threadPlace(b, ir.LaneID, axis))
	}
	frame := element(b, u.launchParam(b, plan.FrameAddr, 0), thread, frameSize)
	var offset int64
	for _, v := range locals {
		size := localSize(v)
		v.Replace(b.Offset(frame, offset))
		offset += size
	}
}
