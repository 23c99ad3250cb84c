package opt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
)

func TestInlineChainsPositions(t *testing.T) {
	funcs := golden.Parse(t, `
		func outer() {
			%1 = tuple call {middle}
			%2 = tuple call {middle}
			return
		}
		func middle() {
			%1 = tuple call {inner}
			return
		}
		func inner() {
			observe 1
			observe 2
			return
		}`)
	for _, f := range funcs {
		f.Entry().Values[0].Pos = &ir.Pos{Func: f.Name}
	}
	opt.Inline(funcs[0])

	var chains []string
	for v := range funcs[0].Values() {
		if v.Op == ir.Observe {
			var chain []string
			for p := v.Pos; p != nil; p = p.Caller {
				chain = append(chain, p.Func)
			}
			chains = append(chains, strings.Join(chain, " "))
		}
	}
	if want := []string{"inner middle outer", "", "inner middle", ""}; !slices.Equal(chains, want) {
		t.Errorf("got %q, want %q", chains, want)
	}
	if funcs[2].Entry().Values[0].Pos.Caller != nil {
		t.Error("a callee's position was modified")
	}
}

func TestInlineRefusesToExplode(t *testing.T) {
	text := "func f0() {\n" + strings.Repeat("barrier\n", 1000) + "return\n}\n"
	for i := range 2 {
		text += fmt.Sprintf("func f%d() {\n", i+1)
		for call := range 20 {
			text += fmt.Sprintf("%%%d = tuple call {f%d}\n", call, i)
		}
		text += "return\n}\n"
	}
	f := golden.Parse(t, text)[2]
	opt.Inline(f)
	golden.Verify(t, f)
	values := slices.Collect(f.Values())
	refused := slices.ContainsFunc(values, func(v *ir.Value) bool {
		return v.Op == ir.Refuse && strings.HasPrefix(string(v.Aux.(ir.Reason)), "inlining f1 makes the kernel larger")
	})
	if !refused || len(values) > 201_000 {
		t.Errorf("refused = %v, with %d values", refused, len(values))
	}
}
