package ir_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
)

const everySpelling = `func "(*T).Run"(ptr %p, i64 %"a b", i64 %1) f32, bool lanes=128 groups=2 private=16 group=32 fastmath {
@0:
	%x = ptr local {automatic x node:40}
	%x.1 = ptr local {automatic x.1 8}
	%2 = ptr addr {captured n "[]int":24 unaliased}
	%3 = ptr addr {package table 8.1 "example.com/a"}
	%4 = ptr addr {constant "" 3 "#\"\xff"}
	%5 = i64 input {axiscount 1}
	%6 = ptr input {statusaddr}
	%7 = ptr load {pointer to node:40 in T.next} %p
	store.private {plain} %x, -1:i8
	%8 = f64 load.group 8:ptr
	%9 = tuple loadvec.4 %p
	%10 = i32 extract.3 %9
	%11 = i32 laneid.2
	%12 = tuple call {math.Pow} 1.0, -0.0
	%13 = f64 refuse {"it uses a channel, so {stop}"}
	observe true, nil, +Inf, 1e+100, 0.1:f32, 0x7fc00001:f32, 0xfff8000000000001:f64
	check {index signed} false, %1, %"a b"
	jump @1
@1:
	%i = i64 phi @0 0, @1 %i.1
	%i.1 = i64 add %i, 1
	%14 = bool lts %i.1, 10
	branch %14, @1, @2
@2:
	panic {explicit "no"} 0, 0
@3:
	return -Inf:f32, true
}
layout string:16 0 {stringdata to 1}
layout node:40 0 {pointer to node:40}, 8 array 2 string:16
func math.Pow(f64 %x, f64 %y) f64
`

func TestTextRoundTrips(t *testing.T) {
	f := golden.Parse(t, everySpelling)[0]
	if got := f.Clone(f.Name).String(); got != everySpelling {
		t.Errorf("got\n%s\nwant\n%s", got, everySpelling)
	}
	x := f.Entry().Values[0].Var()
	if f.Name != "(*T).Run" || f.Params[1].Name != "a b" || f.Params[2].Name != "" || f.Entry().Values[1].Name != "x" {
		t.Errorf("names were not unquoted, or kept their numbers")
	}
	if x.Layout.Slots[0].Ref.Elem != x.Layout {
		t.Errorf("node does not point to itself")
	}
}

const dynamic = `func f(ptr %p) runtime {
@0:
	%1 = i64 load {dynamictype in T.err of "interface{ Error() string }" wild} %p
	%2 = ptr addr {copied EOF 16 "io.EOF"}
	%3 = ptr atomiccas {pointer to 8} %p, nil, %2
	%4 = tuple try {close} %1
	%5 = i64 extract.0 %4
	raise %5, 0, 0
}
func file(i64 %1)
func pipe(i64 %1)
func foreign(i64 %1) runtime
func close(i64 %1) dispatch 1 {file}, 3 host {pipe}, default {foreign}
`

func TestDispatchRoundTripsAndIsVerified(t *testing.T) {
	f := golden.Parse(t, dynamic)[0]
	if got := f.String(); got != dynamic {
		t.Errorf("got\n%s\nwant\n%s", got, dynamic)
	}
	dispatcher := f.Entry().Values[3].Callee()
	golden.Verify(t, dispatcher)
	dispatcher.Dispatch.Default.NewParam(ir.Ptr, "")
	if err := ir.Verify(dispatcher); err == nil || !strings.Contains(err.Error(), "foreign has another signature") {
		t.Errorf("got %v for a case with one more parameter", err)
	}
}

func TestParseErrors(t *testing.T) {
	for body, want := range map[string]string{
		"%x = i64 frob 1":                      `line 2: unknown operation "frob"`,
		"%x = int add 1, 2":                    `line 2: unknown type "int"`,
		"return %y":                            "line 2: %y is not defined",
		"jump @out":                            "line 2: @out is not defined",
		"return 1x":                            `line 2: "1x" is not an operand`,
		"%x = tuple call {g}":                  "line 2: g is not declared",
		"%x = ptr local {automatic x":          "line 2: the line ends too soon",
		"%x = i64 add {plain} 1, 2":            "line 2: add takes nothing in braces",
		"%x = bool not true\n%x = bool not":    "line 3: %x is defined twice",
		"@a:\njump @b\n@b:\n%x = i64 phi @b 0": "line 5: the phi's labels are not the block's predecessors",
		"return\n}\nfunc f() {":                "line 4: f has two bodies",
	} {
		if _, err := ir.Parse("func f() {\n" + body + "\n}"); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", body, err, want)
		}
	}
}

func TestVerifyFindsMistakes(t *testing.T) {
	for body, want := range map[string]string{
		"%x = i64 add 1, 2":                                  "@0: the block has no terminator",
		"return\nreturn":                                     "a return stands in the middle",
		"@a:\njump @a":                                       "the entry has a predecessor",
		"branch true, @a, @a\n@a:\nreturn":                   "two edges come from one block",
		"branch true, @a\n@a:\nreturn":                       "branch has 1 successors, want 2",
		"%x = i64 add %x, 1\nreturn":                         "%x = i64 add %x, 1: operand 0 does not dominate",
		"%x = i64 add 1, 2:i32\nreturn":                      "operand 1 cannot be i32",
		"%x = i64 add 1\nreturn":                             "1 operands, want 2",
		"%x = f64 add 1.0, 1.0\nreturn":                      "the result cannot be f64",
		"%x = i64 select true, 1, nil\nreturn":               "operand 2 cannot be ptr",
		"%x = i64 trunc 1:i32\nreturn":                       "the types do not agree",
		"%x = ptr addr {automatic x 8}\nreturn":              "the Aux is missing",
		"%x = tuple call {f}\n%y = i64 extract.0 %x\nreturn": "the types do not agree",
		"%x = i32 atomicadd nil, 1\nreturn":                  "the types do not agree",
		"return 1":                                           "the types do not agree",
		"branch true, @a, @b\n@a:\n%x = bool not true\njump @b\n@b:\nobserve %x\nreturn": "@2: observe %x: operand 0 does not dominate",
	} {
		funcs, err := ir.Parse("func f() {\n" + body + "\n}")
		if err != nil {
			t.Fatal(err)
		}
		if err := ir.Verify(funcs[0]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", body, err, want)
		}
	}
}

func TestVerifyFindsForeignOperands(t *testing.T) {
	funcs := golden.Parse(t, "func f() i64 {\nreturn 1\n}\nfunc g() i64 {\nreturn 1\n}")
	funcs[0].Entry().End().Args = funcs[1].Entry().End().Args
	if err := ir.Verify(funcs[0]); err == nil {
		t.Error("another function's constant was accepted")
	}
}
