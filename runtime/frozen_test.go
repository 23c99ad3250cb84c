package runtime_test

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"
	"golang.org/x/tools/go/packages"
)

// Regenerating a fixture would turn its test into one of today's generator. Add a fixture instead.
func TestFixturesAreFrozen(t *testing.T) {
	for dir, want := range map[string]string{
		"testdata/version1": "h1:HeVD8NieWp2UpykP91MUKSqou1+TiTWKb6qaSmwzXX8=",
		"testdata/version2": "h1:mY/blqQVEso1dldgv0pAhsY9A0HpF2txqIfr3RfTgZw=",
		"testdata/version3": "h1:F45m1LrZP+VhuyLr/icrqzmCmnoZ5v1Y7FifKhAY+m4=",
		"testdata/version4": "h1:KkOVNGgCE5dcSSVE7slyGJA/PWZ7ikzV6YUYyYCpaus=",
	} {
		if got, err := dirhash.HashDir(dir, "", dirhash.Hash1); got != want {
			t.Errorf("%s has the checksum %s (%v), not %s; it stands for files that users have committed, so restore it", dir, got, err, want)
		}
	}
}

// No fixture can use all that generated files may name, or every number that their kernels hold.
func TestReleasedNamesKeepTheirMeanings(t *testing.T) {
	if _, err := os.Stat("call.go"); err != nil {
		t.Skip("the source is not here, as on a machine that was given only the tests")
	}
	released, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "..", ".", "./bins", "./check", "./plan", "../marshal")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("cannot load the packages:", err)
	}
	meanings := map[string]string{}
	for _, pkg := range pkgs {
		maps.Insert(meanings, maps.All(meaningsIn(pkg.Types)))
	}
	for line := range strings.Lines(string(released)) {
		name, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name != "#" && meanings[name] != want {
			t.Errorf("%s was released as %q, and is now %q", name, want, meanings[name])
		}
	}
}

var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

// meaningsIn gives the type of each name, field and method, and the value of each constant.
func meaningsIn(pkg *types.Package) map[string]string {
	meanings := map[string]string{}
	spell := func(t types.Type) string {
		return parameterName.ReplaceAllString(types.TypeString(t, (*types.Package).Name), "$1")
	}
	for _, name := range pkg.Scope().Names() {
		obj, name := pkg.Scope().Lookup(name), pkg.Name()+"."+name
		meanings[name] = spell(obj.Type())
		switch obj := obj.(type) {
		case *types.Const:
			meanings[name] += fmt.Sprint(" = ", obj.Val())
		case *types.TypeName:
			if s, ok := obj.Type().Underlying().(*types.Struct); ok {
				for field := range s.Fields() {
					meanings[name+"."+field.Name()] = spell(field.Type())
				}
			}
			for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
				meanings[name+"."+method.Obj().Name()] = spell(method.Type())
			}
		}
	}
	return meanings
}
