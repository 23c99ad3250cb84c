// Package passes turns a kernel loop into kernels, and into the plan by which
// the runtime launches them. The whole process is the table in this file.
//
// This package is part of the compiler and is not offered for import.
package passes

import (
	"fmt"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

type pass struct {
	name string
	run  func(*unit)
}

var pipeline = []pass{
	// The user's code: one iteration, what its accumulations need, and all that they call.
	{"inline", inline},
	{"scan", copyScan},
	{"dispatch", buildSwitches}, // after inline, which makes most dynamic calls direct
	{"absorb", absorb},
	{"partials", trustPartials},
	{"unroll", simplifyAfter(opt.Unroll)}, // makes the indexes of small arrays constant
	{"localize", localizeAllocs},
	{"flatten", simplifyAfter(opt.Flatten)}, // after inline, which exposes the addresses that callees took
	{"refuse", reportRefusals},              // after all that drops code which is never reached
	{"escape", moveEscapes},
	{"inputs", hoistInputs},
	{"accesses", listAccesses}, // after inputs, of which all Bounds are made
	{"cost", estimateCost},     // before other Bounds are exported, since a tiny loop evaluates no more than it needs
	{"dependences", refuseDependences},
	{"speculated effects", checkSpeculatedEffects},
	{"speculated panics", checkSpeculatedPanics},
	{"retained terms", checkRetainedTerms},
	{"way out", checkWayOut},
	{"header", checkHeader}, // after way out, whose writes may change the bound
	{"addresses", checkAddresses},
	{"repeated", checkRepeated},
	{"cursors", checkCursors}, // after dependences, which mark the other updates
	{"inner loops", judgeInnerLoops},
	{"regions", describeRegions},
	{"bins", refuseUsedBins},       // after regions, which say what the host can check
	{"trace", writeTrace},          // likewise
	{"rivals", listRivals},         // likewise
	{"selections", listSelections}, // likewise
	{"combiners", describeCombiners},
	{"tables", chooseTables},
	{"prove", proveChecks},    // after regions, whose extents learn from the checks
	{"terms", sliceTerms},     // after prove, so that the terms have a fast variant too
	{"filters", lowerFilters}, // after terms, which append nothing
	{"heap", lowerHeap},
	{"recursion", guardRecursion},
	{"status", lowerPanics},  // after all that adds checks
	{"unseen", dropUnseen},   // after status, the last to tell the CPU path what may happen
	{"absorb tries", absorb}, // after status, which makes calls of them
	{"spill", spillForCallees},
	{"simplify", simplify},
	{"select", simplifyAfter(opt.IfConvert)}, // after prove, which learns from the branches
	{"fuse", fuseIfAllowed},
	{"teams", formTeams}, // after all that changes the iteration, which it copies
	{"vectors", stageVectors},
	{"rejoin", rejoinFailures}, // after all that weighs or reads the iteration

	// From here on, the kernels and their callees.
	{"schedule", schedule},
	{"blocks", addBlocks},
	{"rows", loadRowsAsVectors},
	{"histograms", lowerHistograms}, // after rows, which copies loops while their updates are one operation each
	{"select kernels", simplifyAfter(opt.IfConvert)},
	{"positions", simplifyAfter(opt.NarrowPositions)},
	{"invariants", simplifyAfter(opt.Hoist)},
	{"carry", onWalks((*walk).carry)},
	{"strides", simplifyAfter(stepPointers)}, // after invariants, which leaves in a loop only what varies
	{"batch", onWalks((*walk).batch)},        // after strides, so that the trips share their pointers
	{"reducible", simplifyAfter(opt.MakeReducible)},
	{"funcs", lowerFuncs},
	{"frames", layFrames}, // after the last simplify, which must still tell locals apart
	{"distances", lowerDistances},
	{"parameters", bindParameters},
}

// A Result is a compiled loop.
type Result struct {
	Plan     plan.Loop // without its Globals, which only the generated file can name
	Kernels  []*ir.Func
	Captured []*ir.Var // in the order that the plan's inputs count them
	Globals  []*ir.Var
	Funcs    []ir.FuncInfo // parallel to Plan.Funcs, whose Values only the generated file can name
}

// Compile leaves loop as it is. A diag.List says why the loop is refused; any other error is the compiler's fault.
func Compile(loop *ir.Loop) (*Result, error) { return compile(loop, pipeline) }

func compile(loop *ir.Loop, passes []pass) (*Result, error) {
	u := newUnit(loop)
	if err := u.apply(passes); err != nil {
		return nil, err
	}
	u.Plan.Bounds, u.Kernels = u.bounds.Exported, u.roots()
	for _, k := range u.Kernels {
		k.Pos = loop.Pos
	}
	return &u.Result, nil
}

func (u *unit) apply(passes []pass) error {
	for _, p := range passes {
		p.run(u)
		if err := u.problems.Err(); err != nil {
			return err
		}
		for _, f := range u.funcs() {
			if err := ir.Verify(f); err != nil {
				return fmt.Errorf("compiler bug: after pass %s: %w", p.name, err)
			}
		}
	}
	return nil
}

func inline(u *unit) {
	own := func(f *ir.Func, name string) *ir.Func {
		f = u.inliner.Copy(f)
		f.Name = name
		return f
	}
	u.iterate = own(u.loop.Iterate, "iterate")
	if u.accumulates() {
		u.seed, u.combine = own(u.loop.Seed, "seed"), own(u.loop.Combine, "combine")
	}
}

func buildSwitches(u *unit) { u.inliner.BuildSwitches(isUnfit, u.roots()...) }
func absorb(u *unit)        { u.inliner.Absorb(u.roots()...) }

func simplify(u *unit) {
	for _, f := range u.funcs() {
		opt.Simplify(f)
	}
}

// simplifyAfter repeats a transformation for as long as simplifying uncovers more for it.
func simplifyAfter(transform func(*ir.Func) bool) func(*unit) {
	const maxRounds = 4
	return func(u *unit) {
		for _, f := range u.funcs() {
			for round := 0; round < maxRounds && transform(f); round++ {
				opt.Simplify(f)
			}
		}
	}
}

// rejoinFailures is for kernels with barriers. In the others, a thread that fails ends, and no warp waits for it.
func rejoinFailures(u *unit) {
	if !u.accumulates() {
		return
	}
	for _, f := range u.roots() {
		if opt.Rejoin(f, func(ret *ir.Value) bool { return !ret.Args[0].IsConst(0) }) {
			opt.Simplify(f)
		}
	}
}

func fuseIfAllowed(u *unit) {
	if u.loop.FastMath {
		simplifyAfter(opt.Fuse)(u)
	}
}
