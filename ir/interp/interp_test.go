package interp

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

func wantResults(t *testing.T, m *Machine, f *ir.Func, args []int64, want ...int64) {
	t.Helper()
	if got, err := m.Call(f, args...); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s%v = %v, %v; want %v", f.Name, args, got, err, want)
	}
}

func TestPhisChangeTogether(t *testing.T) {
	f := golden.Parse(t, `func fibonacci(i64 %n) i64 {
@entry:
	jump @loop
@loop:
	%b = i64 phi @entry 1, @loop %sum
	%a = i64 phi @entry 0, @loop %b
	%i = i64 phi @entry 0, @loop %next
	%sum = i64 add %a, %b
	%next = i64 add %i, 1
	%more = bool lts %i, %n
	branch %more, @loop, @done
@done:
	return %a
}`)[0]
	wantResults(t, New(), f, []int64{10}, 55)
	m := New()
	m.MaxSteps = 1000
	if _, err := m.Call(f, 1000); !errors.Is(err, ErrSteps) {
		t.Errorf("got %v, want ErrSteps", err)
	}
}

func TestEachLocalIsFreshAndOutlivesItsCall(t *testing.T) {
	f := golden.Parse(t, `func twice() i8, i8 {
	%1 = tuple call {box} 1:i8
	%p = ptr extract.0 %1
	%2 = tuple call {box} -2:i8
	%q = ptr extract.0 %2
	%x = i8 load %p
	%y = i8 load %q
	return %x, %y
}
func box(i8 %x) ptr {
	%p = ptr local {automatic x 1}
	store %p, %x
	return %p
}`)[0]
	wantResults(t, New(), f, nil, 1, -2)
}

func TestVariablesAndInputs(t *testing.T) {
	f := golden.Parse(t, `func f() i8, i64 {
	%n = ptr addr {captured n 8}
	%old = i64 atomicminu %n, 2
	%s = ptr addr {constant "" 3 "abc"}
	%at = i64 input {axiscount 1}
	%p = ptr offset %s, %at
	%c = i8 load %p
	return %c, %old
}`)[0]
	m := New()
	n := m.Alloc(8)
	m.Store(ir.I64, n, -1)
	m.Bind(f.Entry().Values[0].Var(), n)
	m.Inputs[plan.Param{Kind: plan.AxisCount, Index: 1}] = 2
	wantResults(t, m, f, nil, 'c', -1)
	if got := m.Load(ir.I64, n); got != 2 {
		t.Errorf("n is %d, want 2", got)
	}
}

func TestPanicLeavesItsCallers(t *testing.T) {
	funcs := golden.Parse(t, `func outer(i64 %i) {
	%1 = tuple call {inner} %i
	panic {explicit "late"} 0, 0
}
func inner(i64 %i) {
	%ok = bool ltu %i, 3
	check {index signed} %ok, %i, 3
	return
}`)
	check := funcs[1].Entry().Values[1]
	check.Pos = &ir.Pos{Text: "s[i]"}
	_, err := New().Call(funcs[0], -7)
	if p, ok := errors.AsType[*Panic](err); !ok || *p != (Panic{check.Aux.(*ir.Failure), -7, 3, check.Pos}) {
		t.Errorf("got %v, want the failed check", err)
	}
	_, err = New().Call(funcs[0], 2)
	if p, ok := errors.AsType[*Panic](err); !ok || p.Failure.Message != "late" {
		t.Errorf("got %v, want the explicit panic", err)
	}
}

func TestUndefinedBehaviourIsAnError(t *testing.T) {
	for body, want := range map[string]string{
		"%x = i64 load nil":                     "no allocation",
		"%q = ptr offset %p, 8\nstore %q, 1:i8": "no allocation",
		"%q = ptr offset %p, 1\nstore %q, 1":    "not aligned",
		"%x = tuple loadvec.2 %p":               "no allocation",
		"%x = i64 load.private nil":             "no allocation",
		"%x = i64 divs 1, 0":                    "undefined",
		"%x = ptr addr {captured n 8}":          "not bound",
		"%x = i64 input {rangelo}":              "not set",
		"%x = tuple call {f} %p":                "too deeply",
	} {
		m := New()
		_, err := m.Call(golden.Parse(t, "func f(ptr %p) {\n"+body+"\nreturn\n}")[0], m.Alloc(8))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", body, err, want)
		}
	}
}
