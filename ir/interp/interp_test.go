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

func TestTryCatchesPanicsAndRaiseResumesThem(t *testing.T) {
	funcs := golden.Parse(t, `func guarded(i64 %which, bool %resume) i64, i64 {
	%caught = tuple try {fail} %which
	%status = i64 extract.0 %caught
	%x = i64 extract.1 %caught
	%y = i64 extract.2 %caught
	%kind = i64 and %status, 63
	branch %resume, @raise, @recover
@raise:
	raise %status, %x, %y
@recover:
	return %kind, %x
}
func fail(i64 %which) dispatch 1 {index}, 2 {deep}, default {fine}
func index(i64 %n) {
	panic {index} 7, 3
}
func deep(i64 %n) {
	%room = bool stackroom
	check {outofstack} %room, 0, 0
	%1 = tuple call {deep} %n
	return
}
func fine(i64 %n) {
	return
}`)
	wantResults(t, New(), funcs[0], []int64{0, 0}, 0, 0)
	wantResults(t, New(), funcs[0], []int64{1, 0}, int64(plan.Index), 7)
	_, err := New().Call(funcs[0], 1, 1)
	if p, ok := errors.AsType[*Panic](err); !ok || *p != (Panic{funcs[1].Entry().End().Aux.(*ir.Failure), 7, 3, nil}) {
		t.Errorf("got %v, want the panic that was caught", err)
	}
	_, err = New().Call(funcs[0], 2, 0)
	if p, ok := errors.AsType[*Panic](err); !ok || p.Failure.Kind != plan.OutOfStack {
		t.Errorf("got %v, want the stack to run out, and Try to let that pass", err)
	}
}

func TestHeapAtomicsAndFuncValues(t *testing.T) {
	f := golden.Parse(t, `func f() i32, i32, i32, i64, i64 {
	%p = ptr alloc 12
	%word = ptr offset %p, 8
	store %word, -1:i32
	%1 = i32 atomicadd %word, 7:i32
	%2 = i32 atomicand %word, 3:i32
	%3 = i32 atomicor %word, 8:i32
	%missed = i32 atomiccas %word, 9:i32, 0:i32
	%4 = i32 atomiccas %word, 10:i32, 20:i32
	%old = i32 atomicswap %word, 30:i32
	%new = i32 atomicload %word
	%func = ptr makefunc 9000, %word
	%code = i64 funccode %func
	%env = ptr funcenv %func
	%bytes = i64 distance %env, %p
	return %missed, %old, %new, %code, %bytes
}`)[0]
	wantResults(t, New(), f, nil, 10, 20, 30, 9000, 8)
}
