package outline

import (
	"fmt"
	"slices"
)

// TeamPrefix starts the names of the functions by which a probe describes an inner loop.
// Together, Claim and Turn are the operations of those names, and Strands makes an uninitialised variable.
const TeamPrefix = "gokernelTeam"

func (f *function) teamFunc(name string) string {
	decl := f.annotated.Decl
	return TeamPrefix + name + "_" + symbol(qualified(decl, decl.Name.Name))
}

// declareTeamFuncs declares them, if the probe has inner loops. They are generic, since the package may hide int and bool.
func (f *function) declareTeamFuncs() string {
	if !slices.ContainsFunc(f.kernels, func(k *kernel) bool { return k.inner != nil }) {
		return ""
	}
	return fmt.Sprintf(`func %s[B interface{}](b B) B { return b }
func %s[N interface{}](n N) N { return n }
func %s[N, B interface{}](N, N, B, B) {}
func %s[T interface{}]() (p *T) { return }
`, f.teamFunc("Together"), f.teamFunc("Claim"), f.teamFunc("Turn"), f.teamFunc("Strands"))
}

// probeStrands adds to edits those that put each inner loop in a form that one thread or a team can run.
func (r rendering) probeStrands(edits []edit) []edit {
	var loops []edit
	for _, in := range r.inner {
		loops = append(loops, r.weaver(in, in.accumulators, edits).inProbe(in.marked && !in.isExact()))
	}
	return slices.Concat(edits, r.inIteration(loops))
}

// inProbe is a loop over runs. For a team, a run is a strand. One thread keeps to the order of the
// iterations: it takes them all as one run or, if the grouping matters, comes back to their strands.
func (w weaver) inProbe(groupingMatters bool) edit {
	text := w.declareCount() + w.fill("$together := %s(0 < 1)\n", w.teamFunc("Together"))
	if w.accumulators == nil {
		return w.frame(text + w.fill(`if $together {
if $count = $n; $count > %d {
$count = %[1]d
} else if $count < 1 {
$count = 1
}
}
$stride := $count
`, mostStrands) + w.claims(w.name("count"), w.run()))
	}
	several := w.fill("$n >= %d", fewestStrands)
	if !groupingMatters {
		several = w.fill("$together && ") + several
	}
	text += w.declareStart() + w.fill("if %s {\n%s}\n$runs, $stride := $count, $count\n", several, w.countStrands())
	if w.consecutive {
		text += w.fill("$stride = 1\n")
	} else {
		text += w.fill("if !$together && $count > 1 {\n$runs, $stride = $n, $n\n}\n")
	}
	run := w.fill(`var $p $partial
if $run == 0 {
$p = $start
} else if !$together && $run >= $count {
$p = %s
} else {
%s}
%sif $together || $count > 1 {
%[1]s = $p
} else {
$total = $p
}
`, w.strand(w.fill("$run&($count-1)")), w.seed(w.name("start")), w.run())
	return w.frame(text + w.fill(`$strands := %s[[%d]$partial]()
var $total $partial
%sif $count > 1 {
%s%s}
if $together || $count > 1 {
$total = $strands[0]
}
`, w.teamFunc("Strands"), mostStrands, w.claims(w.name("runs"), run), w.claims(fmt.Sprint(bundles), w.joinBundle()), w.joinBundles()) + w.assign(w.name("total")))
}

// claims does body for each run below count.
func (w weaver) claims(count, body string) string {
	return w.fill("for {\n$run := %s(%s)\nif $run >= %[2]s {\nbreak\n}\n%s}\n", w.teamFunc("Claim"), count, body)
}

// run is the iterations of one.
func (w weaver) run() string {
	first, goesOn := w.name("run"), w.inRange()
	if w.consecutive {
		first, goesOn = w.fill("$run << $shift"), goesOn+w.fill(" && $k>>$shift == $run")
	}
	truth := map[bool]string{true: "0 < 1", false: "1 < 0"}
	return w.fill("%sfor $k := %s; %s; $k += $stride {\n%s($k, $n, %s, %s)\n%s}\n",
		w.label(), first, goesOn, w.teamFunc("Turn"), truth[!w.Unchecked], truth[w.Reduce], w.bindings()+w.sealCounter()+w.turn())
}

// sealCounter makes one term of a counter that is a sum of several, without changing its value.
// The passes bound each term of an address by itself, and only the whole is below the loop's bound.
func (w weaver) sealCounter() string {
	a, limit := w.outermost(), "min"
	if a.clauses == nil || w.isConstant(a.start) && (a.step == nil || w.isConstant(a.step)) {
		return ""
	}
	if a.down {
		limit = "max"
	}
	if !w.isPredeclared(limit, a.body.Lbrace) {
		return ""
	}
	return w.fill("%s = %s(%[1]s, $bound)\n", a.counter.Name(), limit)
}
