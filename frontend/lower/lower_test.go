package lower_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

// shape lowers one function of package shapes.
func shape(t *testing.T, name string) []*ir.Value {
	t.Helper()
	lowerer, pkg := open(t, "shapes")
	return reached(t, lowerer.Func(pkg.Func(name)))
}

func TestLayoutOfRecursiveType(t *testing.T) {
	lowerer, pkg := open(t, "shapes")
	tree := lowerer.Layout(pkg.Type("Tree").Type())
	var offsets []int64
	for _, slot := range tree.Slots {
		offsets = append(offsets, slot.Offset)
	}
	if want := []int64{8, 32, 40, 88}; tree.Size != 104 || !slices.Equal(offsets, want) {
		t.Fatalf("size %d with pointers at %v, want 104 and %v", tree.Size, offsets, want)
	}
	children, parent, names := tree.Slots[0], tree.Slots[1], tree.Slots[2]
	if children.Ref.Role != ir.SliceData || children.Ref.Elem != tree || parent.Ref.Role != ir.Pointer || parent.Ref.Elem != tree {
		t.Errorf("Children is %+v and Parent is %+v; both should lead back to the tree", children.Ref, parent.Ref)
	}
	if names.Count != 3 || names.Elem.Slots[0].Ref.Role != ir.StringData {
		t.Errorf("Names is %+v, want three strings", names)
	}

	loads := withOp(ir.Load, reached(t, lowerer.Func(pkg.Func("CopyTree"))))
	for _, slot := range tree.Slots {
		if slot.Ref != nil && !slices.ContainsFunc(loads, func(v *ir.Value) bool { return v.Ref() == slot.Ref }) {
			t.Errorf("no load carries the Ref of the pointer at %d", slot.Offset)
		}
	}
}

func TestRefsTellFieldsApartButNotTags(t *testing.T) {
	var refs []*ir.Ref
	for _, v := range withOp(ir.Store, shape(t, "Accesses")) {
		if v.Args[1].Type == ir.F64 {
			refs = append(refs, v.Ref())
		}
	}
	x, taggedX, y, unknown := refs[0], refs[1], refs[2], refs[3]
	if !x.MayAlias(taggedX) || x.MayAlias(y) || !unknown.MayAlias(x) || !unknown.MayAlias(y) {
		t.Errorf("p.X is %+v, q.X %+v, p.Y %+v and *x %+v", x, taggedX, y, unknown)
	}
}

func TestLargeArraysMakeSmallCode(t *testing.T) {
	if n := len(shape(t, "Large")); n > 150 {
		t.Errorf("%d values for two arrays of 4096 elements", n)
	}
}

func TestTableIsReadInPlace(t *testing.T) {
	values := shape(t, "SumTable")
	for _, v := range withOp(ir.Local, values) {
		if v.Var().Layout.Size > 8 {
			t.Errorf("the table is copied to %s", v.Var().Name)
		}
	}
	table := withOp(ir.Addr, values)[0].Var()
	if table.Kind != ir.PackageVar || table.Name != "Table" || table.Package != module+"frontend/lower/testdata/shapes" {
		t.Errorf("the table is %+v", table)
	}
}

func TestStandardTablesAreConstants(t *testing.T) {
	tables := map[string]bool{}
	for _, v := range withOp(ir.Addr, shape(t, "Sine")) {
		tables[v.Var().Name] = true
		if v.Var().Kind != ir.Constant || int64(len(v.Var().Data)) != v.Var().Layout.Size {
			t.Errorf("%s is %+v", v.Var().Name, v.Var())
		}
	}
	if !tables["_sin"] {
		t.Errorf("the tables are %v, want _sin among them", tables)
	}
}

func TestBitCountsUseNoTables(t *testing.T) {
	values := shape(t, "Count")
	if n := len(withOp(ir.Addr, values)) + len(withOp(ir.Call, values)); n > 0 {
		t.Errorf("%d tables and calls", n)
	}
}

func TestCapturedVariables(t *testing.T) {
	lowerer, pkg := open(t, "shapes")
	pkg.Build()
	literals := pkg.Func("gokernelProbe_Scale").AnonFuncs
	iterate := reached(t, lowerer.Func(literals[1]))
	vars, unaliased := map[string]*ir.Var{}, map[string]bool{}
	for _, v := range withOp(ir.Addr, iterate) {
		vars[v.Var().Name], unaliased[v.Var().Name] = v.Var(), v.Var().Unaliased
	}
	if want := map[string]bool{"free": true, "p": true, "x": true, "taken": false, "inner": false}; !maps.Equal(unaliased, want) {
		t.Errorf("Unaliased is %v, want %v", unaliased, want)
	}

	pos := withOp(ir.Check, iterate)[0].Pos
	if pos.File != "shapes.go" || pos.Func != "Scale" || pos.Text != "_ = func(i int) { x[i] = p.X + float64(free+taken+inner) }" {
		t.Errorf("the check is at %+v", *pos)
	}

	nested := reached(t, lowerer.Func(literals[2].AnonFuncs[0]))
	if x := withOp(ir.Addr, nested)[0].Var(); x != vars["x"] || x.Kind != ir.Captured {
		t.Errorf("two literals have %+v and %+v for one variable", x, vars["x"])
	}
	if observed := withOp(ir.Observe, nested); len(observed) != 1 || len(observed[0].Args) != 3 {
		t.Errorf("want one Observe of a slice's three leaves, got %v", observed)
	}
}

func TestLibraryDeclaresFunctionsWithoutBodies(t *testing.T) {
	lowerer, pkg := open(t, "refused")
	library := lowerer.Library(pkg)
	hook := library["assembly"]
	if hook.Name != "assembly" || len(hook.Blocks) > 0 || len(hook.Params) != 1 || !slices.Equal(hook.Results, []ir.Type{ir.I64}) {
		t.Errorf("the declaration is %v", hook)
	}
	if calls := withOp(ir.Call, reached(t, library["Assembly"])); len(calls) != 1 || calls[0].Callee() != hook {
		t.Errorf("Assembly makes %d calls, want one of the declared function", len(calls))
	}
}
