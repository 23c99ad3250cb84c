package opencl

import (
	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// This file steers NVIDIA's compiler around its faults, and those of its assembler.

const extremeMacro = `// NVIDIA's assembler drops a negation when it joins two minima or maxima, so it must not see the first.
#ifdef cl_nv_pragma_unroll
static uint unfused(uint x) { __asm__("` + emit.Unfusing + ` %0, %1, ` + emit.UnfusingOperands + `;" : "=r"(x) : "r"(x)); return x; }
static ulong unnarrowed(ulong x) { __asm__("mov.b64 %0, %1;" : "=l"(x) : "l"(x)); return x; }
#define EXTREME(T, x) ((T)unfused(x))
#define WIDE_EXTREME(x) unnarrowed(x)
#else
#define EXTREME(T, x) ((T)(x))
#define WIDE_EXTREME(x) ((ulong)(x))
#endif

`

// Up to ptxas 13.2 at least, the result of neg.s16 and abs.s16 does not wrap.
// A compiler can find a negation in any arithmetic, so all of it is hidden.
// And where it rewrites a loop, the compiler of CUDA 12.9 and 13.0 takes (long)(int)(x + 1u) for (long)(int)x + 1.
const narrowMacro = `// NVIDIA's 16-bit negation is wrong, and it forgets that a sum wraps before it is widened, so its compiler must not see such arithmetic.
#ifdef cl_nv_pragma_unroll
static uint opaque(uint x) { __asm__("mov.b32 %0, %1;" : "=r"(x) : "r"(x)); return x; }
#define NARROW(T, x) ((T)opaque(x))
#else
#define NARROW(T, x) ((T)(x))
#endif

`

func isVeil(v *ir.Value) bool { return v.Op == ir.Veil }

// widensSum reports whether v extends the sign of a number in which a compiler may find a sum.
func widensSum(v *ir.Value) bool {
	if v.Op != ir.SExt {
		return false
	}
	switch x := v.Args[0]; x.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.Xor, ir.Trunc, ir.Phi:
		return !wraps(x) // which is hidden already
	}
	return false
}

// wraps reports whether v is the low part of a wider number that may be the negation of another.
func wraps(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.DivS, ir.Trunc:
		return narrow(v.Type)
	}
	return false
}

// convert gives e the type of v.
func convert(v *ir.Value, e expr) expr {
	switch {
	case wraps(v):
		return call("NARROW", atom(typeName(v.Type)), e)
	case emit.IsShortExtreme(v) && v.Type == ir.I64:
		return call("WIDE_EXTREME", e)
	case emit.IsShortExtreme(v):
		return call("EXTREME", atom(typeName(v.Type)), e)
	}
	return cast(typeName(v.Type), e)
}

// demote is convert for an e that has the type of v, unless C has promoted that.
func demote(v *ir.Value, e expr) expr {
	if narrow(v.Type) || emit.IsShortExtreme(v) {
		return convert(v, e)
	}
	return e
}
