package opencl

import "github.com/gokernel/gokernel/ir"

const fenceMacro = `// OpenCL 1.2 promises order only within a group, and NVIDIA's mem_fence gives no more.
#ifdef cl_nv_pragma_unroll
#define FENCE() __asm__ __volatile__("membar.gl;" ::: "memory")
#else
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

`

// A load adds 0. A plain one, even if volatile, may be answered by a stale cache.
var atomics = map[ir.Op]string{
	ir.AtomicMinU: "min", ir.AtomicAdd: "add", ir.AtomicAnd: "and", ir.AtomicOr: "or",
	ir.AtomicSwap: "xchg", ir.AtomicCAS: "cmpxchg", ir.AtomicLoad: "add",
}

func (p *printer) atomic(v *ir.Value) expr {
	place := call(spaces[ir.Global].macro, atom(typeName(v.Type)), p.operand(v.Args[0]))
	args := append([]expr{unary("&", place)}, p.operands(v.Args[1:])...)
	if v.Op == ir.AtomicLoad {
		args = append(args, word(v.Type, 0))
	}
	if v.Type == ir.I32 {
		return call("atomic_"+atomics[v.Op], args...)
	}
	return call("atom_"+atomics[v.Op], args...)
}
