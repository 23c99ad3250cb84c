package ptx

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

var spaces = [...]struct{ state, block string }{
	ir.Global:  {".global", ""},
	ir.Private: {".local", "$private"},
	ir.Group:   {".shared", "$group"},
	ir.Dynamic: {".shared", "$dynamic"},
}

// maxDisplacement is what the hardware's address field holds.
const maxDisplacement = 1<<23 - 1

func blockDeclarations(f *ir.Func) []string {
	var lines []string
	for _, space := range []ir.Space{ir.Private, ir.Group} {
		if size := emit.BlockSize(f, space); size > 0 {
			lines = append(lines, fmt.Sprintf("\t%s .align 16 .b8 %s[%d];", spaces[space].state, spaces[space].block, size))
		}
	}
	return lines
}

// splitAddress peels constant Offsets from a pointer.
func splitAddress(pointer *ir.Value) (base *ir.Value, displacement int64) {
	for pointer.Op == ir.Offset && pointer.Args[1].Op == ir.Const {
		sum := displacement + pointer.Args[1].Int
		if sum < -maxDisplacement || sum > maxDisplacement {
			break
		}
		pointer, displacement = pointer.Args[0], sum
	}
	return pointer, displacement
}

// address is the bracketed operand of an access.
func (p *printer) address(access *ir.Value) string {
	base, displacement := splitAddress(access.Args[0])
	at := spaces[access.Space].block
	switch {
	case access.Space == ir.Global:
		at = p.register(base)
	case base.Op == ir.Const && 0 <= base.Int && base.Int <= maxDisplacement:
		displacement += base.Int
	case access.Space != ir.Private:
		at = p.compute("add.u32", ir.I32, p.compute("mov.u32", ir.I32, at), p.low(base))
	default:
		at = p.compute("add.u64", ir.I64, p.compute("mov.u64", ir.I64, at), p.operand(base))
	}
	if displacement == 0 {
		return "[" + at + "]"
	}
	return fmt.Sprintf("[%s+%d]", at, displacement)
}

// accessSuffix names the space of an access and its type in memory.
func accessSuffix(space ir.Space, t ir.Type) string {
	if t.Size() < 4 {
		return fmt.Sprintf("%s.u%d", spaces[space].state, t.Bits())
	}
	return spaces[space].state + suffix("u", t)
}

func (p *printer) load(v *ir.Value) { p.fetch(v, "ld"+accessSuffix(v.Space, v.Type), p.address(v)) }

func (p *printer) store(v *ir.Value) {
	x := p.storable(v.Args[1])
	p.ins("st"+accessSuffix(v.Space, v.Args[1].Type), p.address(v), x)
}

// fetch sets v by an instruction that cannot set a predicate.
func (p *printer) fetch(v *ir.Value, opcode, source string) {
	if v.Type == ir.Bool {
		p.set(v, "setp.ne.u32", p.compute(opcode, ir.I8, source), "0")
	} else {
		p.set(v, opcode, source)
	}
}

// storable is a register that holds v, and is not a predicate.
func (p *printer) storable(v *ir.Value) string {
	if v.Type == ir.Bool {
		return p.compute("selp.u32", ir.I8, "1", "0", p.register(v))
	}
	return p.register(v)
}

// atomics holds the opcodes, as formats for the space and the width.
var atomics = map[ir.Op]string{
	ir.AtomicMinU: "atom%s.min.u%d",
	ir.AtomicAdd:  "atom%s.add.u%d",
	ir.AtomicAnd:  "atom%s.and.b%d",
	ir.AtomicOr:   "atom%s.or.b%d",
	ir.AtomicSwap: "atom%s.exch.b%d",
	ir.AtomicCAS:  "atom%s.cas.b%d",
	ir.AtomicLoad: "ld.volatile%s.u%d",
}

func (p *printer) atomic(v *ir.Value) {
	if p.program.Fenced(v) {
		p.ins("membar.gl")
		defer p.ins("membar.gl")
	}
	p.set(v, fmt.Sprintf(atomics[v.Op], spaces[v.Space].state, v.Type.Bits()), append([]string{p.address(v)}, p.operands(v.Args[1:])...)...)
}

func (p *printer) accumulate(v *ir.Value) {
	form, term := forms[ir.OperatorOp(v.Operator())], v.Args[1]
	opcode := strings.TrimSuffix(form.opcode, ".rn") // it always rounds so
	p.ins("red"+spaces[v.Space].state+"."+opcode+suffix(form.kind, term.Type), p.address(v), p.operand(term))
}

func (p *printer) loadVector(v *ir.Value) {
	t, count := emit.Parts(v)
	for range count {
		p.parts[v] = append(p.parts[v], p.temporary(t))
	}
	p.ins("ld"+vectorSuffix(v), vector(p.parts[v]), p.address(v))
}

func (p *printer) storeVector(v *ir.Value) {
	var parts []string
	for _, part := range v.Args[1:] {
		parts = append(parts, p.register(part))
	}
	p.ins("st"+vectorSuffix(v), p.address(v), vector(parts))
}

func vectorSuffix(v *ir.Value) string {
	t, count := emit.Parts(v)
	return fmt.Sprintf("%s.v%d%s", spaces[v.Space].state, count, suffix("b", t))
}

func vector(parts []string) string { return "{" + strings.Join(parts, ", ") + "}" }
