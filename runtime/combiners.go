package runtime

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file is about the user's combiners, which run on the host even if the loop has run on a device.

// claimForCombiners claims what they may touch, given the partial results so far. No device may be locked.
func (e *execution) claimForCombiners(h *Host) {
	switch c := &e.plan.Combiners; {
	case !e.reduces() || e.short || h.scope.Idle():
	case e.call.plan.Version < plan.Version4:
		e.claimForUndescribedCombiners(h)
	case len(c.Shapes) > 0:
		// The way needs no claim, since a device never has newer pointers.
		image, err := marshal.Walk(marshal.Schema{Shapes: c.Shapes, Types: c.Types, Funcs: e.plan.Funcs, Known: e.captured}, e.rootsOfCombiners())
		if err == nil {
			defer image.Release()
		}
		if err != nil || c.Unseen && image.HasForeign() {
			h.claimKinds(h.scope.ForHost, plan.AllKinds, plan.AllKinds)
		} else {
			h.claimImage(image)
		}
	}
}

func (e *execution) rootsOfCombiners() (roots []marshal.Root) {
	c := &e.plan.Combiners
	for _, x := range e.work.operands() {
		roots = append(roots, marshal.Root{Ptr: x.p, Hi: x.size, Shape: c.Partial, Use: marshal.Follow})
	}
	for _, used := range c.Regions {
		root := &e.roots[slices.IndexFunc(e.plan.Regions, func(r plan.Region) bool { return r.Input == used.Input })]
		roots = append(roots, marshal.Root{Ptr: root.Ptr, Lo: root.Lo, Hi: root.Hi, Shape: used.Target.Shape, Use: used.Target.Use})
	}
	return roots
}

func (h *Host) claimImage(image *marshal.Image) {
	for i, b := range image.Blocks() {
		if b.MadeUp() {
			continue
		}
		h.claim(extent{b.Ptr, b.Size}, false)
		for w := range image.Writes(i) {
			h.claim(extent{unsafe.Add(b.Ptr, w.Lo), w.Hi - w.Lo}, true)
		}
	}
	if _, written := image.Maps(); written {
		h.claimKinds(h.scope.ForHost, 0, 1<<reflect.Map)
	}
}

// claimForUndescribedCombiners goes by what Fold, which is made of them, is given: partial results, and perhaps some regions.
func (e *execution) claimForUndescribedCombiners(h *Host) {
	partial := &e.plan.Shapes[e.plan.Partial]
	if partial.Kinds != 0 && partial.Kinds&(1<<reflect.Bool) == 0 { // a user's combiner has no identity, so its result has a flag
		return
	}
	isPointer := func(slot marshal.Slot) bool { return slot.Kind != marshal.String && slot.Kind != marshal.Opaque }
	followsPointers := slices.ContainsFunc(partial.Slots, isPointer)
	for _, p := range slices.Concat(e.plan.Fold.Params, e.plan.Fold.Spilled) {
		if p.Kind == plan.RegionAddr {
			root := &e.roots[p.Index]
			h.claimRoot(root)
			followsPointers = followsPointers || slices.ContainsFunc(e.plan.Shapes[root.Shape].Slots, isPointer)
		}
	}
	if !followsPointers {
		return
	}
	var writes plan.Kinds
	if e.plan.Heap || e.writes() { // one that works in place changes terms, which are new or else the caller's
		writes = plan.AllKinds
	}
	h.claimKinds(h.scope.ForHost, plan.AllKinds, writes)
}
