package outline

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// The iterations of an inner loop are dealt to strands, which each accumulate
// in order: iteration k goes to strand k mod count, so that neighbouring threads
// touch neighbouring memory. A custom combiner need not commute, and its strands take
// consecutive iterations instead. The first strand starts from the accumulators' values.
// The strands are then joined into bundles, and those into one.
//
// The count depends only on the number of iterations, and this file alone says how,
// so all paths group the terms alike. A short loop has one strand, and the plain loop's bits.
const (
	fewestStrands  = 32 // if there are several
	mostStrands    = 256
	termsPerStrand = 4 // before the strands become more
	bundles        = 16
)

// A weaver writes what takes the place of an inner loop.
type weaver struct {
	rendering
	around      []edit // those of the kernel loop
	consecutive bool   // each strand's iterations are
}

func (r rendering) weaver(in *innerLoop, accumulators []*accumulator, edits []edit) weaver {
	k := *in.kernel
	k.accumulators = accumulators
	consecutive := slices.ContainsFunc(accumulators, func(a *accumulator) bool { return a.form == custom })
	return weaver{rendering{kernel: &k, types: r.types}, slices.Concat(edits, r.accumulationEdits()), consecutive}
}

// fill is Sprintf for a format in which $name stands for a generated name.
func (w weaver) fill(format string, args ...any) string {
	parts := strings.Split(format, "$")
	for i, part := range parts[1:] {
		rest := strings.TrimLeft(part, "abcdefghijklmnopqrstuvwxyz")
		parts[i+1] = w.name(strings.TrimSuffix(part, rest)) + rest
	}
	return fmt.Sprintf(strings.Join(parts, ""), args...)
}

func (w weaver) basic(kind types.BasicKind) string { return w.typeName(types.Typ[kind]) }

// frame puts text in the loop's place, for when it has iterations.
func (w weaver) frame(text string) edit {
	return w.replacement(anchor(w.outermost().loop.Pos(), "{\n"+w.countIterations()+text+"}\n}"))
}

// declareStart declares a strand's partial result, and start with the accumulators' values before the loop.
func (w weaver) declareStart() string {
	var fields, values []string
	for _, a := range w.accumulators {
		fields, values = append(fields, a.value+" "+w.typeName(a.typ)), append(values, a.value+": "+w.splice(a.target, w.around...))
		if a.flag != "" {
			fields, values = append(fields, a.flag+" "+w.basic(types.Bool)), append(values, a.flag+": "+w.types.truth(w.body.Lbrace))
		}
		if w.isRanked(a) {
			fields = append(fields, w.rank(a)+" "+w.basic(types.Int))
		}
	}
	return w.fill("type $partial struct {\n%s\n}\n$start := $partial{%s}\n", strings.Join(fields, "\n"), list(values))
}

// assign gives the accumulators their values in result.
func (w weaver) assign(result string) (text string) {
	for _, a := range w.accumulators {
		text += fmt.Sprintf("%s = %s.%s\n", w.splice(a.target, w.around...), result, a.value)
	}
	return text
}

// declareCount declares the number of strands and, if they are consecutive, the logarithm of their length, as for one strand.
func (w weaver) declareCount() string {
	if w.consecutive {
		return w.fill("$count, $shift := 1, 63\n")
	}
	return w.fill("$count := 1\n")
}

// countStrands is for a loop that has several.
func (w weaver) countStrands() string {
	text := w.fill("for $count = %d; $count < %d && %d*$count <= $n; {\n$count *= 2\n}\n", fewestStrands, mostStrands, 2*termsPerStrand)
	if w.consecutive {
		text += w.fill("for $shift = 0; ($n-1)>>$shift >= $count; {\n$shift++\n}\n")
	}
	return text
}

func (w weaver) inRange() string { return w.fill("%s($k) < %[1]s($n)", w.basic(types.Uint)) }

func (w weaver) label() string {
	if slices.ContainsFunc(w.continues, hasLabel) {
		return w.outermost().label.Label.Name + ":\n"
	}
	return ""
}

// turn is the body of iteration k, accumulating into p.
func (w weaver) turn() string {
	edits := w.accumulationEdits()
	for _, a := range w.accumulators {
		for _, u := range a.updates {
			if w.isRanked(a) {
				edits = append(edits, insert(u.branch.Body.Lbrace+1, w.fill("\n$p.%s = $k + 1;", w.rank(a))))
			}
		}
	}
	return w.splice(w.body, append(edits, w.around...)...) + "\n"
}
