package opencl

import (
	"fmt"

	"github.com/gokernel/gokernel/ir"
)

// floatSums defines add_global_float and its three relatives.
const floatSums = `// OpenCL 1.2 has no atomic sum of floats. NVIDIA's devices do, and threads that meet there need not try again.
#define SWAPPED_SUM(space, T, Bits, swap) \
	static void add_##space##_##T(volatile space void *sum, T term) { \
		for (Bits old, seen = 0; old = seen, seen = swap((volatile space Bits *)sum, old, as_##Bits(as_##T(old) + term)), seen != old;) {} \
	}
#ifdef cl_nv_pragma_unroll
#define add_local_float(sum, term) __asm__ __volatile__("red.shared.add.f32 [%0], %1;" :: "l"(sum), "f"(term) : "memory")
#define add_local_double(sum, term) __asm__ __volatile__("red.shared.add.f64 [%0], %1;" :: "l"(sum), "d"(term) : "memory")
#define add_global_float(sum, term) __asm__ __volatile__("red.global.add.f32 [%0], %1;" :: "l"(sum), "f"(term) : "memory")
#define add_global_double(sum, term) __asm__ __volatile__("red.global.add.f64 [%0], %1;" :: "l"(sum), "d"(term) : "memory")
#else
SWAPPED_SUM(local, float, uint, atomic_cmpxchg)
SWAPPED_SUM(local, double, ulong, atom_cmpxchg)
SWAPPED_SUM(global, float, uint, atomic_cmpxchg)
SWAPPED_SUM(global, double, ulong, atom_cmpxchg)
#endif

`

var accumulations = map[ir.Op]string{
	ir.Add: "add", ir.And: "and", ir.Or: "or", ir.Xor: "xor", ir.MinS: "min", ir.MinU: "min", ir.MaxS: "max", ir.MaxU: "max",
}

func (p *printer) accumulate(v *ir.Value) expr {
	op, term := ir.OperatorOp(v.Operator()), v.Args[1]
	switch t, space := term.Type, spaces[v.Space].qualifier; {
	case op == ir.FAdd:
		return call(fmt.Sprintf("add_%s_%s", space, typeName(t)), p.pointer(v, t), p.operand(term))
	case forms[op].signed:
		return atomicCall(accumulations[op], t, cast(fmt.Sprintf("%s %s *", space, typeNames[t].signed), p.pointer(v, t)), p.signed(term))
	default:
		return atomicCall(accumulations[op], t, p.pointer(v, t), p.operand(term))
	}
}
