package opencl

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/ir"
)

// maxInlined is the size of the largest function that a device's compiler may
// inline. Left to itself NVIDIA's inlines nearly all, and can take minutes over it.
const maxInlined = 100

// staysApart reports whether f is not to be inlined. Sizes holds what a call
// of each of its callees may grow to, and gains an entry for f.
func staysApart(f *ir.Func, sizes map[*ir.Func]int) bool {
	size := 0
	for v := range f.Values() {
		if size++; v.Op == ir.Call {
			size += sizes[v.Callee()]
		}
	}
	if size <= maxInlined {
		sizes[f] = size
	}
	return size > maxInlined
}

// calleeHead is what stands before the parameters. It prints the struct for several results.
func (p *printer) calleeHead(apart bool) string {
	if len(p.f.Results) > 1 {
		var fields strings.Builder
		for i, t := range p.f.Results {
			fmt.Fprintf(&fields, " %s s%d;", typeName(t), i)
		}
		p.line("typedef struct {%s } %s;\n", fields.String(), p.resultType(p.f))
	}
	if apart {
		p.line("__attribute__((noinline))")
	}
	return "static " + p.resultType(p.f) + " " + p.program.Name(p.f)
}

func (p *printer) resultType(f *ir.Func) string {
	switch len(f.Results) {
	case 0:
		return "void"
	case 1:
		return typeName(f.Results[0])
	}
	return p.program.ResultsName(f)
}

func (p *printer) invoke(v *ir.Value) expr {
	return call(p.program.Name(v.Callee()), append([]expr{atom("memory")}, p.operands(v.Args)...)...)
}

// results is what a Return returns.
func (p *printer) results(v *ir.Value) expr {
	if len(v.Args) == 1 {
		return p.operand(v.Args[0])
	}
	return cast(p.resultType(p.f), atom("{"+list(p.operands(v.Args))+"}"))
}

// part is an element of a vector, or a result. The fields of a struct of results are named as a vector's.
func (p *printer) part(tuple *ir.Value, i int64) expr {
	if tuple.Op == ir.Call && len(tuple.Callee().Results) == 1 {
		return p.operand(tuple)
	}
	return atom(fmt.Sprintf("%s.s%d", p.operand(tuple).text, i))
}
