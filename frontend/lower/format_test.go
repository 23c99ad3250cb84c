package lower_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/lower/testdata/operands"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/ir/interp"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A formatCase is an expression of type string, and what Go makes of it.
type formatCase struct {
	source, want string
	mayBeUnfit   bool
}

func TestFormatsMatchGo(t *testing.T) {
	const batches, each = 4, 300
	random, unfit := rand.New(rand.NewPCG(3, 4)), 0
	for range batches {
		cases := make([]formatCase, each)
		for i := range cases {
			cases[i] = randomCall(random)
		}
		lowerer, own := open(t, "operands")
		pkg := compileCases(t, own.Prog, cases)
		var funcs []*ir.Func
		for i := range cases {
			funcs = append(funcs, lowerer.Func(pkg.Func(fmt.Sprint("F", i))))
		}
		lowerer.Finish(&ir.Loop{})
		reached(t, funcs[0])
		m := interp.New()
		for i, c := range cases {
			results, err := m.Call(funcs[i])
			if p, ok := errors.AsType[*interp.Panic](err); ok && p.Failure.Kind == plan.Unfit && c.mayBeUnfit {
				unfit++
			} else if err != nil && strings.HasSuffix(err.Error(), "is not bound") {
				unfit++ // it needs one of strconv's tables that only a generated file can make
			} else if err != nil {
				t.Errorf("%s: %v", c.source, err)
			} else if got := textAt(m, results); got != c.want {
				t.Errorf("%s:\n got %.300q\nwant %.300q", c.source, got, c.want)
			}
		}
	}
	if unfit > batches*each/20 {
		t.Errorf("%d calls were not compared", unfit)
	}
}

func TestFormatsBringOnlyTheirOwnCode(t *testing.T) {
	for source, want := range map[string][]string{
		`fmt.Sprintf("row %d", Zero())`:                          {"Decimal", "Text"},
		`fmt.Sprintf("%-8s%c", Word(), Rune())`:                  {"Char", "Pad", "Text"},
		`fmt.Sprint(Half())`:                                     {"Float", "Text"},
		`func() string { panic(fmt.Sprintf("%.1f", Half())) }()`: nil,
	} {
		lowerer, own := open(t, "operands")
		f := lowerer.Func(compileCases(t, own.Prog, []formatCase{{source: source}}).Func("F0"))
		lowerer.Finish(&ir.Loop{})
		var steps []string
		for _, v := range withOp(ir.Call, reached(t, f)) {
			if step := own.Prog.ImportedPackage(module + "device/std/fmt").Func(v.Callee().Name); step != nil && ast.IsExported(step.Name()) {
				steps = append(steps, step.Name())
			}
		}
		if slices.Sort(steps); !slices.Equal(slices.Compact(steps), want) {
			t.Errorf("%s has the steps %v, want %v", source, slices.Compact(steps), want)
		}
	}
}

func textAt(m *interp.Machine, s []int64) string {
	if s[1] == 0 {
		return ""
	}
	return string(m.Bytes(s[0], s[1]))
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomCall(r *rand.Rand) (c formatCase) {
	var format string
	var sources []string
	var values []any
	add := func(from []any, hide bool) {
		maker := reflect.ValueOf(pick(r, from...))
		source := path.Ext(runtime.FuncForPC(maker.Pointer()).Name())[1:] + "()"
		if hide {
			source = "Hide(" + source + ")"
		}
		sources, values = append(sources, source), append(values, maker.Call(nil)[0].Interface())
	}
	amount := func() string {
		text := pick(r, "0", "1", "2", "3", "7", "12", "25", "*")
		if text == "*" {
			add([]any{operands.Small, operands.Small, operands.Negative, operands.Zero, operands.Unprintable, operands.Greatest, operands.Word}, r.IntN(4) == 0)
		}
		return text
	}
	for range 1 + r.IntN(2) {
		format += pick(r, "", "", "é ") + "%"
		for range r.IntN(4) {
			format += pick(r, "+", "-", "#", " ", "0")
		}
		if r.IntN(2) == 0 {
			format += amount()
		}
		if r.IntN(3) == 0 {
			format += "." + amount()
		}
		format += string(pick(r, []rune("vvvvvvddssxxXqqfFeEggGboOcUtTwwpz語%")...))
		if r.IntN(6) == 0 {
			add(operands.Composite, true)
		} else {
			add(operands.Simple, r.IntN(8) == 0)
		}
	}
	if r.IntN(4) == 0 { // a mistake, or an index
		runes := []rune(format)
		at := r.IntN(len(runes) + 1)
		format = string(runes[:at]) + pick(r, "[1]", "[2]", "[1]", "[0]", "[9]", "[", "]", "[]", "[x]", ".", "*", "%", "%d", "99999999") + string(runes[at:])
	}

	list := strings.Join(sources, ", ")
	switch r.IntN(12) {
	case 0:
		c.source, c.want = "fmt.Sprint("+list+")", fmt.Sprint(values...)
	case 1:
		c.source, c.want = "fmt.Sprintln("+list+")", fmt.Sprintln(values...)
	case 2:
		c.source, c.want = "fmt.Sprint([]any{"+list+"}...)", fmt.Sprint(values...)
	case 3:
		c.source, c.want = "fmt.Errorf("+strconv.Quote(format)+", "+list+").Error()", fmt.Errorf(format, values...).Error()
	default:
		c.source, c.want = "fmt.Sprintf("+strconv.Quote(format)+", "+list+")", fmt.Sprintf(format, values...)
	}
	// These verbs may ask for an address, and so may any that does not suit a pointer.
	c.mayBeUnfit = strings.ContainsAny(format, "pw") || slices.ContainsFunc(values, func(v any) bool {
		return reflect.ValueOf(v).Kind() == reflect.Pointer && reflect.ValueOf(v).IsNil()
	})
	return c
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// compileCases adds to prog a package in which the function Fn returns case n.
func compileCases(t *testing.T, prog *ssa.Program, cases []formatCase) *ssa.Package {
	t.Helper()
	var text strings.Builder
	fmt.Fprintf(&text, "package cases\nimport \"fmt\"\nimport . %q\n", module+"frontend/lower/testdata/operands")
	for i, c := range cases {
		fmt.Fprintf(&text, "func F%d() string { return %s }\n", i, c.source)
	}
	name := filepath.Join(t.TempDir(), "cases.go")
	if err := os.WriteFile(name, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(prog.Fset, name, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}
	config := types.Config{Importer: importerFunc(func(path string) (*types.Package, error) { return prog.ImportedPackage(path).Pkg, nil })}
	pkg, err := config.Check(module+"cases", prog.Fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	return prog.CreatePackage(pkg, []*ast.File{file}, info, false)
}
