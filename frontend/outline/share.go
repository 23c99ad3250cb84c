package outline

import (
	"fmt"
	"strings"
)

// On the CPU, each worker accumulates into its share of a histogram, and the runtime merges the shares.

const binsPath = runtimePath + "/bins"

func (r rendering) histogramName(h *histogram) string {
	return r.name(fmt.Sprint("histogram", h.number))
}

func (r rendering) shareName(h *histogram) string { return r.name(fmt.Sprint("share", h.number)) }

// declareHistograms tells the runtime of the loop's histograms.
func (l launcher) declareHistograms() string {
	var b strings.Builder
	for _, h := range l.histograms {
		fmt.Fprintf(&b, "%s := %s\n%s.Histogram(%[1]s)\n", l.histogramName(h), l.newHistogram(h), l.name("loop"))
		b.WriteString(l.declareZeros(h))
		if l.mapOf(h.update) != nil {
			fmt.Fprintf(&b, "%s := %s.Table\n_ = %[1]s\n", l.tableName(h), l.histogramName(h))
		}
	}
	return b.String()
}

// newHistogram makes h, with a literal that joins a term to one of the user's bins.
func (l launcher) newHistogram(h *histogram) string {
	bins, bin, term := l.stub.importName(binsPath, "gkbins"), l.name("bin"), l.name("term")
	params := fmt.Sprintf("%s %s, %s %s", bin, l.binType(h), term, l.typeName(h.typ))
	m := l.mapOf(h.update)
	if m == nil {
		return fmt.Sprintf("%s.New(%[1]s.%s, func(%s) {\n%s\n})", bins, h.binOperator(), params, l.join(h, "*"+bin, term))
	}
	target := l.name("target")
	return fmt.Sprintf("%s.NewTally(%s, func(%s map[%s]%s, %s) {\n%s\n})",
		bins, l.outside(m), target, l.binType(h), l.typeName(h.typ), params, l.join(h, target+"["+bin+"]", term))
}

// takeShares starts a block of iterations.
func (l launcher) takeShares() string {
	var b strings.Builder
	for _, h := range l.histograms {
		fmt.Fprintf(&b, "%s := %s.Share(%s.Worker)\n", l.shareName(h), l.histogramName(h), l.name("block"))
	}
	return b.String()
}

func (l launcher) shareDeposit(h *histogram, bin, term string) string {
	if h.mayTie() {
		return l.cpuTies(h, bin, term, l.addToShare(h, bin, term))
	}
	return l.addToShare(h, bin, term)
}

// addToShare spells out the common case, which a call would make several times slower.
func (l launcher) addToShare(h *histogram, bin, term string) string {
	share, own, ok := l.shareName(h), l.name("own"), l.name("ok")
	switch {
	case l.mapOf(h.update) == nil:
		return fmt.Sprintf("if %s, %s := %s.Copy(%s); %[2]s {\n%[5]s\n} else {\n%[3]s.Add(%[4]s, %[6]s)\n}", own, ok, share, bin, l.join(h, "*"+own, term), term)
	case h.startsAtZero():
		return l.join(h, share+"["+bin+"]", term)
	}
	return fmt.Sprintf("if %s, %s := %s[%s]; %[2]s {\n%[5]s\n%[6]s = %[1]s\n}\n%[3]s[%[4]s] = %[6]s", own, ok, share, bin, l.join(h, own, term), term)
}

// startsAtZero reports whether the zero value, which a map gives for a new key, leaves every term as it is.
func (h *histogram) startsAtZero() bool {
	op := h.binOperator()
	return op == "Or" || op == "Xor" || op == "Add" && isInteger(h.typ)
}
