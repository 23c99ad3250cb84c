package ir

import (
	"go/token"

	"github.com/gokernel/gokernel/marshal"
)

// A Loop is one kernel loop, or a nest collapsed into one, as the front end hands it to the passes.
type Loop struct {
	Name string // what its kernels' names start with; a C identifier
	Func string // the annotated function, for diagnostics
	Pos  *Pos
	Axes []Axis // outermost first

	// Iterate is one iteration. It takes a counter for each axis, in the
	// counter's own type, and then, if Partial is set, a pointer to the partial
	// result that it accumulates into. If Scan is set, two equal pointers to the running
	// state follow: updates use the first, and all other reads the second.
	Iterate *Func

	// The rest of this group is set only on a loop with accumulations.
	Partial *Layout // the struct of all accumulators
	Seed    *Func   // (p): fills the uninitialised *p with the result of no iterations
	Combine *Func   // (p, q): makes *p the result of its own iterations followed by those of *q
	Exact   bool    // every grouping of the terms gives the same bits
	Exposed bool    // a pointer may lead to an accumulator

	Scan    *Scan     // nil unless iterations read accumulators; implies a Partial
	Filters []*Layout // the element of each slice that Append adds to; they imply a Partial

	// Speculated is the source text that a partial result may evaluate although
	// the plain loop does not: p in ok = ok && p, and an extreme's companions.
	Speculated []Span

	// Header is the text of the bounds and steps whose loads Iterate observes.
	Header []Span

	// Stranded is the text on the way out of the loop that iterations run because the host cannot.
	Stranded []Span

	// Inner is the text of each inner loop that is cut into strands.
	Inner []Span

	InOrder string // as in plan.Loop, if the front end has found a reason

	Recovers  bool // the iteration may recover a panic
	Reduce    bool // the directive is reduce
	Unchecked bool
	FastMath  bool

	Types  []DynamicTypeInfo // numbered from 1
	Funcs  []FuncInfo        // likewise
	Prints bool
	Any    *Layout // of the value that a plan.Value failure points to
	Exit   *Layout // of the record that a plan.Leave failure points to; nil if there is none

	// Library holds the functions of package device/launch, and the exported
	// ones of device/runtime that the passes call, by their Go names.
	Library map[string]*Func
}

// A Scan describes the running state: a struct of the accumulators that iterations
// read. An iteration finds there what the earlier ones leave, and updates it.
type Scan struct {
	State   *Layout
	Starts  []int64 // ascending: where each accumulator begins, and is followed by its flag and companions
	Start   *Func   // (r): fills the uninitialised *r with the values before the loop
	Seed    *Func   // (r): fills it with the result of no iterations
	Combine *Func   // (r, q): makes *r the result of its own iterations followed by those of *q
	Exact   bool    // every grouping of the terms gives the same bits

	// Repeated is the source text that the CPU path runs ahead of the iterations, to find their terms.
	Repeated []Span
}

// A DynamicTypeInfo describes a type that an interface value may have.
type DynamicTypeInfo struct {
	Name   string // as marshal.Type spells it
	Layout *Layout
	Direct bool // the value is one pointer, and is itself the interface's second word
}

// A FuncInfo describes a function that a func value may be.
type FuncInfo struct {
	Symbol        string // as runtime.FuncForPC names it; "" for one with an environment
	Package, Name string // how Go source can name it, if it can
	Literal       marshal.Literal
}

// An Axis describes the counter of one loop in a nest.
type Axis struct {
	Signed bool
	Start  *int64 // nil unless known when generating, as are Step and Count
	Step   *int64 // negative for a loop that counts down
	Count  *int64
}

// A Span is the source text from one position up to another, in one file.
type Span struct{ From, To token.Position }

// Contains reports whether p lies in s.
func (s Span) Contains(p token.Position) bool {
	before := func(a, b token.Position) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
	return p.Filename == s.From.Filename && !before(p, s.From) && before(p, s.To)
}
