package directive

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]Directive{
		"parallel":                            {Dims: 1},
		"reduce\tfastmath  unchecked // each": {Reduce: true, Dims: 1, FastMath: true, Unchecked: true},
		"parallel name=Größe dims=3":          {Name: "Größe", Dims: 3},
		"reduce each types=int:Pair[a,b],[]x:y": {
			Reduce: true, Dims: 1, Each: true, Types: [][]string{{"int", "Pair[a,b]"}, {"[]x", "y"}},
		},
	} {
		if got, faults := parse(&ast.Comment{Text: prefix + line}); faults != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %q", line, got, faults)
		}
	}
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]string{
		"":                       "unknown directive",
		" parallel":              "unknown directive",
		"paralel":                `"//gokernel:paralel"`,
		"parallel fast":          `unknown option "fast"`,
		"parallel fastmath=true": "takes no value",
		"parallel dims=4":        "dims=2 or dims=3",
		"parallel dims":          "dims=2 or dims=3",
		"parallel dims=2 dims=2": "given twice",
		"parallel name=func":     "cannot be a stub's name",
		"parallel name=_":        "cannot be a stub's name",
		"parallel types=int,":    "lacks a type",
		"parallel each dims=2":   "remove dims=",
	} {
		if _, faults := parse(&ast.Comment{Text: prefix + line}); faults == nil || !strings.Contains(faults[0], want) {
			t.Errorf("%q: got %q, want %q", line, faults, want)
		}
	}
}

func TestScan(t *testing.T) {
	const src = `package p

// Marked is as //gokernel:parallel allows.
//
//gokernel:reduce name=Fast
func Marked() {
	for {
		//gokernel:parallel
		// Other comments may come between.
	label:
		for range 1 {
			continue label
		}
		//gokernel:parallel // stands on nothing

		for range 1 {
		}
	}
}

// gokernel:parallel is only text.
func Plain() {
	//gokernel:parallel // no directive of its own
	for range 1 {
	}
}

//gokernel:parallel
//gokernel:reduce // a second directive
func Twice() {
	//gokernel:parallel name=X // not a loop
	for range 1 {
	}
}

//gokernel:parallel // no body
func Assembly()

//gokernel:parallel // stands on nothing
var v int
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	funcs, problems := Scan(fset, file)
	if len(funcs) != 3 || funcs[0].StubName() != "Fast" || len(funcs[0].Marked) != 1 || funcs[0].Faulty ||
		funcs[1].StubName() != "TwiceKernel" || !funcs[1].Faulty {
		t.Errorf("got %+v", funcs)
	}
	if len(problems) != 6 {
		t.Errorf("got\n%s", problems.Error())
	}
	for _, p := range problems {
		if _, want, ok := strings.Cut(strings.Split(src, "\n")[p.Pos.Line-1], " // "); !ok || !strings.Contains(p.Text, want) {
			t.Errorf("unexpected: %s", p)
		}
	}
}
