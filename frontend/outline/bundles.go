package outline

import (
	"fmt"
	"slices"
	"strings"
)

// joinBundle leaves the result of bundle number run in the first of its strands.
func (w weaver) joinBundle() string {
	if w.consecutive {
		return w.fill("$size := $count / %d\n", bundles) + w.joinStrands(w.fill("$run*$size"), "1", w.fill("($run+1)*$size"))
	}
	return w.joinStrands(w.name("run"), fmt.Sprint(bundles), w.name("count"))
}

// joinBundles leaves the loop's result in the first strand.
func (w weaver) joinBundles() string {
	if w.consecutive {
		return w.joinStrands("0", w.fill("$count / %d", bundles), w.name("count"))
	}
	if slices.ContainsFunc(w.accumulators, w.isRanked) { // the same number, but too long a join to have unrolled
		return w.joinStrands("0", "1", w.fill("($count-1)&%d + 1", bundles-1))
	}
	return w.joinStrands("0", "1", fmt.Sprint(bundles))
}

// joinStrands joins to strand first those that follow it by multiples of stride, up to end.
func (w weaver) joinStrands(first, stride, end string) string {
	return w.fill("$p := %s\nfor $k := %s + %s; $k < %s; $k += %[3]s {\n$q := %[5]s\n%[6]s%[7]s}\n%[1]s = $p\n",
		w.strand(first), first, stride, end, w.strand(w.name("k")), w.orderExtremes(), w.combine())
}

// strand is the partial result of one. The mask shows that the index is in range.
func (w weaver) strand(index string) string { return w.fill("$strands[%s&%d]", index, mostStrands-1) }

// isRanked reports whether a's ties go by an order that the order of the strands does not tell.
func (w weaver) isRanked(a *accumulator) bool { return a.form == extreme && !w.consecutive }

// rank is the field that holds one more than the iteration which last assigned the extreme a.
func (w weaver) rank(a *accumulator) string { return w.nameFor("rank of "+a.value, a.value+"Rank") }

// orderExtremes gives p the earlier of each pair of extremes, and q the later, and p the rank of the one that will win.
func (w weaver) orderExtremes() (text string) {
	p, q := w.name("p")+".", w.name("q")+"."
	for _, a := range w.accumulators {
		if !w.isRanked(a) {
			continue
		}
		fields := []string{a.value, w.rank(a)}
		for _, c := range a.companions {
			fields = append(fields, c.value)
		}
		wins := fmt.Sprintf("%s%s %s %s%[2]s", q+a.value, a.field, a.token, p+a.value)
		if a.flag != "" {
			fields, wins = append(fields, a.flag), q+a.flag+" && "+wins
		}
		ours, theirs := p+strings.Join(fields, ", "+p), q+strings.Join(fields, ", "+q)
		text += fmt.Sprintf("if %s < %s {\n%s, %s = %[4]s, %[3]s\n}\nif %[5]s {\n%[2]s = %[1]s\n}\n", q+w.rank(a), p+w.rank(a), ours, theirs, wins)
	}
	return text
}
