package opt_test

import (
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
	inlineOnce(funcs[1])
	inlineOnce(funcs[0])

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

// inlineOnce inlines every call of another function that has a body.
func inlineOnce(f *ir.Func) bool {
	return opt.Inline(f, func(call *ir.Value) *ir.Func {
		if callee := call.Callee(); callee != f && len(callee.Blocks) > 0 {
			return callee
		}
		return nil
	})
}
