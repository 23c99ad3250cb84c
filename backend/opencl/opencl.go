// Package opencl prints kernels as OpenCL C 1.2 that is meant to be read: it has
// ifs and loops, the user's names, and the Go source as comments.
//
// Integers and pointers are unsigned, and are cast for the few operations that
// need a sign, so that overflow is never undefined. Memory is reached through
// types that may alias, because the IR is free to read bytes as another type.
//
// This package is part of the compiler and is not offered for import.
package opencl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// Warnings are off because some drivers print them on the user's standard error.
const prelude = `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything"

// A pointer is an offset into one of three blocks of bytes.
#define GLOBAL(T, at) (*(global any_##T *)(memory + (at)))
#define PRIVATE(T, at) (*(private any_##T *)(private_bytes + (at)))
#define GROUP(T, at) (*(local any_##T *)(group_bytes + (at)))

// PoCL's rint is undefined for large numbers, which are whole anyway.
#define ROUND_EVEN(x, large) (fabs(x) < (large) ? rint(x) : (x))

`

const dynamicMacro = `// A fourth block has the size that the launch gives it.
#define DYNAMIC(T, at) (*(local any_##T *)((local uchar *)dynamic_words + (at)))

`

var memoryTypes = []string{"uchar", "ushort", "uint", "ulong", "float", "double", "uint4", "ulong2"}

var spaces = [...]struct{ macro, qualifier, block string }{
	ir.Global:  {"GLOBAL", "global", ""},
	ir.Private: {"PRIVATE", "private", "private_bytes"},
	ir.Group:   {"GROUP", "local", "group_bytes"},
	ir.Dynamic: {"DYNAMIC", "local", "dynamic_words"},
}

// Print is the text of a program with the kernels and what they call, which it leaves unchanged.
// Each kernel takes the buffer that global pointers are offsets into, then a ulong for each parameter,
// and last its Dynamic space if it uses that.
func Print(kernels []*ir.Func) (string, error) {
	program, err := emit.NewProgram(kernels)
	if err != nil {
		return "", fmt.Errorf("opencl: %w", err)
	}
	var out strings.Builder
	out.WriteString(prelude)
	if program.Has(isBarrier) {
		out.WriteString(unoptimised)
	}
	if program.HasFences() {
		out.WriteString(fenceMacro)
	}
	if program.Has(isPoll) {
		out.WriteString(pollMacro)
	}
	if program.Has(wraps) || program.Has(widensSum) || program.Has(isVeil) {
		out.WriteString(narrowMacro)
	}
	if program.Has(emit.IsShortExtreme) {
		out.WriteString(extremeMacro)
	}
	if slices.ContainsFunc(kernels, emit.UsesDynamic) {
		out.WriteString(dynamicMacro)
	}
	if program.Accumulates(ir.F32) || program.Accumulates(ir.F64) {
		out.WriteString(floatSums)
	}
	for _, t := range memoryTypes {
		fmt.Fprintf(&out, "typedef %s __attribute__((may_alias)) any_%[1]s;\n", t)
	}
	sizes := map[*ir.Func]int{}
	for _, f := range program.Callees {
		p := newPrinter(program, f)
		out.WriteString("\n" + p.function(p.calleeHead(staysApart(f, sizes))))
	}
	for _, f := range kernels {
		out.WriteString("\n" + newPrinter(program, f).function("kernel void "+f.Name))
	}
	return out.String(), nil
}

// A printer prints one function.
type printer struct {
	program  *emit.Program
	f        *ir.Func
	folded   folding
	vars     *emit.Variables
	declared map[stmt][]*emit.Variable // what to declare at each statement

	names       map[*emit.Variable]string
	taken       emit.Names
	temporaries int
	labels      int
	comments    emit.Comments
	lines       []string
	depth       int
}

func newPrinter(program *emit.Program, f *ir.Func) *printer {
	p := &printer{program: program, f: f, folded: fold(f), names: map[*emit.Variable]string{}, taken: emit.Names{}}
	p.vars = emit.Assign(f, p.folded.reads)
	return p
}

// function is the whole text. Head is what stands before the parameters.
func (p *printer) function(head string) string {
	body := structure(p.f, p.vars)
	p.declared = p.declarations(body)

	p.signature(head)
	p.line("{")
	for _, space := range []ir.Space{ir.Private, ir.Group} {
		if size := emit.BlockSize(p.f, space); size > 0 {
			p.line("\t%s uchar %s[%d] __attribute__((aligned(16)));", spaces[space].qualifier, spaces[space].block, size)
		}
	}
	p.nested(body)
	p.line("}")
	return strings.Join(p.lines, "\n") + "\n"
}

func (p *printer) signature(head string) {
	const width = 100
	text := head + "(global uchar *memory"
	var params []string
	for _, param := range p.f.Params {
		params = append(params, typeName(param.Type)+" "+p.name(p.vars.Of(param)))
	}
	if emit.UsesDynamic(p.f) {
		params = append(params, "local ulong *"+spaces[ir.Dynamic].block)
	}
	for _, next := range params {
		if len(text)+len(next) > width {
			p.line("%s,", text)
			text = "\t" + next
		} else {
			text += ", " + next
		}
	}
	p.line("%s)", text)
}

func (p *printer) line(format string, args ...any) {
	p.lines = append(p.lines, strings.Repeat("\t", p.depth)+fmt.Sprintf(format, args...))
}

// name numbers temporaries in the order in which they are printed.
func (p *printer) name(v *emit.Variable) string {
	switch {
	case p.names[v] != "":
	case v.Name != "":
		p.names[v] = p.taken.New(v.Name)
	default:
		p.temporaries++
		p.names[v] = fmt.Sprintf("t%d", p.temporaries)
	}
	return p.names[v]
}
