package check

import (
	"fmt"

	"github.com/gokernel/gokernel/runtime/check/graph"
)

// A mismatch is a difference between the stub and the run that it is held to.
type mismatch struct {
	graph.Difference
	against string
}

const (
	plainFunction = "the plain function"
	regrouped     = "the plain function with its sums grouped as the stub's"
)

func (m *mismatch) String() string {
	return fmt.Sprintf("%s is %s after the stub, but %s after %s", m.Path, m.Got, m.Want, m.against)
}

func differ(got, want outcome, l graph.Leniency) *mismatch {
	against := plainFunction
	if want.oneCore {
		against = regrouped
	}
	if (got.panicked == nil) != (want.panicked == nil) {
		return &mismatch{graph.Difference{Path: "the outcome", Got: got.ending(), Want: want.ending()}, against}
	}
	if d := graph.Compare(got.World, want.World, l); d != nil {
		return &mismatch{*d, against}
	}
	return nil
}

func (o outcome) ending() string {
	if o.panicked == nil {
		return "a return"
	}
	return fmt.Sprintf("a panic (%v)", o.panicked)
}

var exactly graph.Leniency

// judge returns nil if the call did as it should, and otherwise the difference or an undecided.
func (t *trial) judge() (err error) {
	got := t.call
	if t.Locks || t.Atomics { // others may have changed even what it uses since the copy was made
		if got, err = t.hear(sameAgain); err != nil {
			return err
		}
	}
	plain := t.runPlain()
	if differ(got, plain, exactly) == nil {
		return nil
	}
	generated, err := t.hear(asWritten)
	if err != nil {
		return err
	}
	if m := differ(generated, plain, exactly); m != nil {
		return t.accuse(plain, m, "the function has changed since its stub was generated; run go generate")
	}

	want := plain
	if t.Regroups && got.runs > 0 {
		if want, err = t.hear(inOrder); err != nil {
			return err
		}
	}
	m, err := t.unexplained(got, want)
	switch {
	case err != nil:
		return err
	case m == nil:
		return t.doubtGrouping(want, plain)
	}
	if excuse := t.excuse(got, want); excuse != "" {
		return undecided(fmt.Sprintf("%s, which may be because %s", m, excuse))
	}
	return t.accuse(plain, m, t.suspects(got))
}

// suspects lists what may make a stub differ although the function's own text is as it was generated.
func (t *trial) suspects(got outcome) string {
	list := "look for iterations that depend on each other, or a combiner that is not associative"
	if got.onDevice && t.Truncates {
		list += ", or a float converted to an integer that cannot hold it"
	}
	if got.onDevice {
		list += "; if a function that it calls has changed, run go generate"
	}
	return list
}

// unexplained returns the first difference that is not due to rounding, to later iterations, or to another goroutine.
func (t *trial) unexplained(got, want outcome) (*mismatch, error) {
	l := graph.Leniency{Untouched: true, Blank: got.overran, Overflow: t.Truncates && got.onDevice}
	if t.rounds(got, want) {
		l.Near = t.tolerance(got, t.sumsFreely(got, want))
	}
	if m := differ(got, want, l); m != nil || got.overran {
		return m, nil
	}
	l.Untouched = false
	m := differ(got, want, l)
	if m == nil || got.witness {
		return m, nil
	}
	again, err := t.hear(sameAgain)
	if err != nil {
		return nil, err
	}
	return differ(again, want, l), nil
}

// excuse says why a difference of any size may be within the rules, if it may.
func (t *trial) excuse(got, want outcome) string {
	switch {
	case t.Unspecified != "":
		return t.Unspecified
	case got.overran && t.Entangled:
		return "iterations ran after one had left the loop"
	case t.rounds(got, want) && (t.Decides || got.runs > len(got.ran)):
		return "it compares, or computes again with, floats that a stub may round differently"
	case t.Scatters && differ(got, want, graph.Leniency{Blank: got.overran, Near: t.cancellation(got)}) == nil:
		return "large terms cancel in a histogram"
	case t.FastMath && got.onDevice && differ(got, want, graph.Leniency{Blank: got.overran, Near: anyFloats}) == nil:
		return "fastmath promises nothing of floats"
	}
	return ""
}

func anyFloats(_, _ float64, _ int) bool { return true }

// accuse returns the error for a mismatch, unless the plain function disagrees with itself.
func (t *trial) accuse(plain outcome, m *mismatch, advice string) error {
	tries := 1
	if t.Unordered {
		tries = 160 // a small map comes in its usual order seven times in eight
	}
	for range tries {
		if chance := differ(t.runPlain(), plain, exactly); chance != nil {
			return undecided(chance.Path + " differs between two runs of the plain function")
		}
	}
	return fmt.Errorf("%s; %s", m, advice)
}

// doubtGrouping remarks on a grouping that has changed more than rounding usually does. That proves
// nothing: a long sum is more accurate as a tree, and a solver may take one step more.
func (t *trial) doubtGrouping(tree, plain outcome) error {
	if !tree.oneCore || t.Decides || tree.runs > len(tree.ran) || tree.overran {
		return nil
	}
	if m := differ(tree, plain, graph.Leniency{Near: t.tolerance(tree, true)}); m != nil {
		return undecided(m.String() + ", which is much for rounding; is every combiner associative?")
	}
	return nil
}
