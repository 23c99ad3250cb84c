package lower_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func TestRefusals(t *testing.T) {
	lowerer, pkg := open(t, "refused")
	reasons := map[int][]string{}
	for _, member := range pkg.Members {
		fn, ok := member.(*ssa.Function)
		if !ok || !fn.Pos().IsValid() || fn.TypeParams().Len() > 0 {
			continue
		}
		for _, v := range withOp(ir.Refuse, reached(t, lowerer.Func(fn))) {
			if why := string(v.Aux.(ir.Reason)); !slices.Contains(reasons[v.Pos.Line], why) {
				reasons[v.Pos.Line] = append(reasons[v.Pos.Line], why)
			}
		}
	}

	text, err := os.ReadFile("testdata/refused/refused.go")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		_, quoted, wanted := strings.Cut(line, "// want ")
		want, _ := strconv.Unquote(quoted)
		got := reasons[i+1]
		if wanted != (len(got) > 0) || wanted && (want == "" || len(got) > 1 || !strings.Contains(got[0], want)) {
			t.Errorf("refused.go:%d: got %q, want %q", i+1, got, want)
		}
	}
}
