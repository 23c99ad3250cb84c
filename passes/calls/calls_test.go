package calls_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/ir/interp"
	"github.com/gokernel/gokernel/passes/calls"
)

// prepare does what the pipeline does with calls, to the first function in text, and names what is left.
func prepare(t *testing.T, text string) (root *ir.Func, left []string) {
	t.Helper()
	in := calls.NewInliner()
	root = in.Copy(golden.Parse(t, text)[0])
	in.BuildSwitches(func(v *ir.Value) bool { return v.Op == ir.Refuse }, root)
	in.Absorb(root)
	for _, f := range calls.Reached(root) {
		golden.Verify(t, f)
		left = append(left, f.Name)
	}
	slices.Sort(left)
	return root, left
}

func expect(t *testing.T, f *ir.Func, arg, want int64) {
	t.Helper()
	if got, err := interp.New().Call(f, arg); err != nil || got[0] != want {
		t.Errorf("%s(%d) = %v, %v; want %d\n%s", f.Name, arg, got, err, want, f)
	}
}

func passOn(name, to string) string {
	return fmt.Sprintf("func %s(i64 %%n) i64 {\n%%1 = tuple call {%s} %%n\n%%2 = i64 extract.0 %%1\nreturn %%2\n}\n", name, to)
}

func constant(name string, n int) string {
	return fmt.Sprintf("func %s(i64 %%n) i64 {\nreturn %d\n}\n", name, n)
}

func TestMutualRecursionBecomesOneFunction(t *testing.T) {
	parity := func(name, other string, ofZero int) string {
		return fmt.Sprintf(`func %s(i64 %%n) i64 {
			%%0 = bool eq %%n, 0
			branch %%0, @zero, @more
		@zero:
			return %d
		@more:
			%%1 = i64 sub %%n, 1
			%%2 = tuple call {%s} %%1
			%%3 = i64 extract.0 %%2
			return %%3
		}
		`, name, ofZero, other)
	}
	root, left := prepare(t, passOn("root", "even")+parity("even", "odd", 1)+parity("odd", "even", 0))
	if !slices.Equal(left, []string{"even", "root"}) || !calls.Recursive(calls.Graph(root)[0]) {
		t.Errorf("left %v, want root and a recursive even", left)
	}
	expect(t, root, 10, 1)
	expect(t, root, 7, 0)
}

func TestALargeFunctionIsInlinedOnlyIfCalledOnce(t *testing.T) {
	large := "func large() {\n" + strings.Repeat("barrier\n", 1000) + "return\n}\n"
	for sites, want := range map[string][]string{
		"%1 = tuple call {large}\n":                          {"root"},
		"%1 = tuple call {large}\n%2 = tuple call {large}\n": {"large", "root"},
	} {
		if _, left := prepare(t, "func root() {\n"+sites+"return\n}\n"+large); !slices.Equal(left, want) {
			t.Errorf("left %v of\n%swant %v", left, sites, want)
		}
	}
}

func TestSwitchesChooseEachCase(t *testing.T) {
	text, cases := passOn("root", "method")+constant("other", -1), ""
	for _, n := range []int{9, 2, 4, 12, 5, 30, 7, 1, 21, 15, 16} {
		text += constant(fmt.Sprint("case", n), 100+n)
		cases += fmt.Sprintf("%d {case%[1]d}, ", n)
	}
	root, _ := prepare(t, text+"func method(i64 %n) i64 dispatch "+cases+"default {other}\n")
	for n := range int64(32) {
		want := int64(-1)
		if strings.Contains(cases, fmt.Sprintf("{case%d}", n)) {
			want = 100 + n
		}
		expect(t, root, n, want)
	}
}

func TestUnfitCases(t *testing.T) {
	const locks = "func locks(i64 %n) i64 {\n%1 = i64 refuse {\"it locks\"}\nreturn %1\n}\n"
	refused := func(root *ir.Func) bool {
		return calls.Having([]*ir.Func{root}, func(v *ir.Value) bool { return v.Op == ir.Refuse })[root]
	}
	rest := locks + constant("fine", 7) + constant("other", -1) + "func method(i64 %n) i64 dispatch "

	root, _ := prepare(t, passOn("root", "method")+rest+"1 host {fine}, 2 host {locks}, default {other}\n")
	if refused(root) {
		t.Errorf("a case that only the host can ask for is refused:\n%s", root)
	}
	expect(t, root, 1, 7)
	expect(t, root, 2, -1)

	const made = "1 {fine}, 2 {locks}, default {other}\n"
	if root, _ = prepare(t, passOn("root", "method")+rest+made); !refused(root) {
		t.Errorf("a case that the kernel can make is dropped:\n%s", root)
	}
	if root, _ = prepare(t, strings.Replace(passOn("root", "method"), "} %n", "} 1", 1)+rest+made); refused(root) {
		t.Errorf("a call with a constant number still reaches other cases:\n%s", root)
	}
}
