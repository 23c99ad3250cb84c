package outline

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
)

// On floats, if v > hi[k] { hi[k] = v } can tell the order of its terms only where 0 meets -0.
// The CPU keeps zeros in order. A device has no order, so it gives the loop up when a term is -0.

// mayTie reports whether h is such an extreme.
func (h *histogram) mayTie() bool { return h.form == extreme && !isInteger(h.typ) }

// signFunc names the function by which the probe has a device look for -0.
func (f *function) signFunc() string { return f.binFuncFor("Sign") }

// probeTies adds that test to the statement which deposits term, and leaves out NaN, which passes no comparison.
func (r rendering) probeTies(term, deposit string) string {
	return fmt.Sprintf("if %s == %[1]s {\n%s%s(%[1]s)\n%[4]s\n}", term, r.signFunc(), at(token.NoPos, ""), deposit)
}

// cpuTies leaves out NaN too, and gives zeros to a bins.Zeros. The share of a nil map is left to panic.
func (l launcher) cpuTies(h *histogram, bin, term, deposit string) string {
	isZero := term + " == 0"
	if l.mapOf(h.update) != nil {
		isZero += fmt.Sprintf(" && %s.Exists()", l.histogramName(h))
	}
	return fmt.Sprintf("if %s {\n%s.Add(%s.Worker, %[3]s.Lo, %s, %s)\n} else if %[5]s == %[5]s {\n%s\n}",
		isZero, l.zerosName(h), l.name("block"), bin, term, deposit)
}

// declareZeros is empty unless h is the first to need its bins.Zeros.
func (l launcher) declareZeros(h *histogram) string {
	if !h.mayTie() || l.firstAlike(h) != h {
		return ""
	}
	laterWins := l.types.truth(l.body.Lbrace)
	if h.token == token.LSS || h.token == token.GTR {
		laterWins = "!(" + laterWins + ")"
	}
	return fmt.Sprintf("%s := %s.NewZeros(%s.Join, %s)\n%s.Histogram(%[1]s)\n",
		l.zerosName(h), l.stub.importName(binsPath, "gkbins"), l.histogramName(h), laterWins, l.name("loop"))
}

func (r rendering) zerosName(h *histogram) string {
	return r.name(fmt.Sprint("zeros", r.firstAlike(h).number))
}

// firstAlike is the first histogram whose bins may turn out to be h's, so that their zeros must be ordered together.
func (k *kernel) firstAlike(h *histogram) *histogram {
	return k.histograms[slices.IndexFunc(k.histograms, func(g *histogram) bool {
		return g == h || g.operator == h.operator && types.Identical(g.typ, h.typ) && k.mapOf(g.update) == nil && k.mapOf(h.update) == nil
	})]
}
