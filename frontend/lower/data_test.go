package lower_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

// finished lowers one function as a whole loop.
func finished(t *testing.T, pkgName, name string) []*ir.Value {
	t.Helper()
	lowerer, pkg := open(t, pkgName)
	f := lowerer.Func(pkg.Func(name))
	lowerer.Finish(&ir.Loop{})
	return reached(t, f)
}

func TestHiddenVariablesAreCopied(t *testing.T) {
	for _, c := range []struct{ function, variable, start string }{
		{"Fold", "caseOrbit", "[]struct{f0 uint16; f1 uint16}{{75, 107}, "},
		{"Unread", "errUnreadByte", `error(errors.New("bytes.Buffer: `},
	} {
		addrs := withOp(ir.Addr, finished(t, "shapes", c.function))
		i := slices.IndexFunc(addrs, func(v *ir.Value) bool { return v.Var().Name == c.variable })
		if i < 0 {
			t.Fatalf("%s does not use %s", c.function, c.variable)
		}
		if v := addrs[i].Var(); v.Kind != ir.Copied || !strings.HasPrefix(v.Data, c.start) {
			t.Errorf("%s has kind %d and is %.80s", v.Name, v.Kind, v.Data)
		}
	}
}

func TestOnlyCastsBetweenRecordsAreWild(t *testing.T) {
	for name, want := range map[string]bool{"Build": false, "Pun": false, "Retype": true} {
		values := finished(t, "shapes", name)
		for _, v := range withOp(ir.Refuse, values) {
			t.Errorf("%s: %s", v.Pos, v.Aux)
		}
		if wild := withOp(ir.Load, values)[0].Ref().Wild; wild != want {
			t.Errorf("%s: Wild is %t", name, wild)
		}
	}
}

func TestChainOfStringsAllocatesOnce(t *testing.T) {
	if n := len(withOp(ir.Alloc, finished(t, "shapes", "Chain"))); n != 1 {
		t.Errorf("%d allocations", n)
	}
}
