package outline

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
)

func (r rendering) applyCustom(u *update, total, term string) string {
	switch {
	case u.call != nil:
		return r.splice(u.call, replace(u.uses[1], total), replace(u.term, term))
	case u.name == reversed:
		total, term = term, total
	}
	return fmt.Sprintf("%s %s %s", total, u.token, term)
}

// seed turns a zeroed p into the result of no iterations that follow the partial result from.
func (r rendering) seed(from string) string { return r.seedOf(r.reduced(), r.name("p"), from) }

func (r rendering) seedOf(accumulators []*accumulator, p, from string) string {
	var b strings.Builder
	for _, a := range accumulators {
		field := p + "." + a.value
		switch {
		case a.form == custom || a.form == companion || a.token == token.XOR:
		case a.token == token.ADD:
			if !a.isExact() { // only -0 leaves every float as it is
				fmt.Fprintf(&b, "%s = -%[1]s\n", field)
			}
		case a.token == token.MUL:
			fmt.Fprintf(&b, "%s = 1\n", field)
		default: // the value so far can be repeated without effect
			fmt.Fprintf(&b, "%s = %s.%s\n", field, from, a.value)
		}
	}
	return b.String()
}

// apply joins two values of an accumulator whose operator is infix or a selection.
func (r rendering) apply(a *accumulator, left, right string) string {
	if a.form == selection {
		return fmt.Sprintf("%s(%s, %s)", untagged(r.splice(a.function)), left, right)
	}
	return fmt.Sprintf("%s %s %s", left, a.token, right)
}

// combine makes p the result of its own iterations followed by those of q.
func (r rendering) combine() string {
	p, q := r.name("p"), r.name("q")
	text := r.combineOf(r.reduced(), p, q)
	switch {
	case r.scans() != nil:
		text += fmt.Sprintf("if %s.%s {\n%s.%s, %[3]s.%[2]s = %[1]s.%[4]s, %[1]s.%[2]s\n}\n", q, ranField, p, runningField)
	case text == "":
		text = "_ = " + q + "\n"
	}
	return text
}

func (r rendering) combineOf(accumulators []*accumulator, p, q string) string {
	var b strings.Builder
	p, q = p+".", q+"."
	for _, a := range accumulators {
		left, right := p+a.value, q+a.value
		switch a.form {
		case infix, selection:
			fmt.Fprintf(&b, "%s = %s\n", left, r.apply(a, left, right))
		case custom:
			fmt.Fprintf(&b, "if %s && %s {\n%s = %s\n} else if %[2]s {\n%[3]s, %[1]s = %[5]s, %[2]s\n}\n",
				p+a.flag, q+a.flag, left, r.applyCustom(a.update, left, right), right)
		case extreme:
			better, taken := fmt.Sprintf("%s%s %s %s%[2]s", right, a.field, a.token, left), []string{a.value}
			for _, c := range a.companions {
				taken = append(taken, c.value)
			}
			if a.flag != "" {
				better, taken = q+a.flag+" && "+better, append(taken, a.flag)
			}
			fmt.Fprintf(&b, "if %s {\n%s = %s\n}\n", better, p+strings.Join(taken, ", "+p), q+strings.Join(taken, ", "+q))
		}
	}
	return b.String()
}

// areExact reports whether every grouping of the accumulators' terms gives the same bits.
func areExact(accumulators []*accumulator) bool {
	return !slices.ContainsFunc(accumulators, func(a *accumulator) bool { return !a.isExact() })
}
