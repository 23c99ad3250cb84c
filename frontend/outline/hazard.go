package outline

import (
	"go/types"
	"slices"
)

// mayStoreFor reports whether a may write memory that b then loads by way of the same variable.
// That different variables lead to different memory is checked at the call, by plan.Scan.Apart.
func (k *kernel) mayStoreFor(a, b *action) bool {
	var stored []place
	for _, e := range a.targets {
		if v := holder(k.info, e); (v == nil || !k.isPrivate(v)) && !isBlankTarget(e) && k.accumulatorAt(e) == nil && k.histogramOf(e) == nil {
			stored = append(stored, k.traced(e))
		}
	}
	if k.callsOut(a) {
		stored = append(stored, k.reachedBy(a)...)
	}
	loaded := k.reachedBy(b)
	isGlobalPlace := func(p place) bool { return p.root != nil && isGlobal(p.root) }
	if k.callsOut(a) && (k.callsOut(b) || slices.ContainsFunc(loaded, isGlobalPlace)) || k.callsOut(b) && slices.ContainsFunc(stored, isGlobalPlace) {
		return true
	}
	return slices.ContainsFunc(stored, func(s place) bool {
		return slices.ContainsFunc(loaded, func(l place) bool { return !k.isShared(s) || !k.isShared(l) || k.mayMeet(s, l) })
	})
}

// reachedBy is the memory that a names, other than accumulators and the iteration's plain variables.
// A place that is not shared may be any.
func (k *kernel) reachedBy(a *action) (places []place) {
	for _, part := range a.parts {
		for _, m := range k.reads(part) {
			v, t := holder(k.info, m.expr), k.info.TypeOf(m.expr)
			switch {
			case v != nil && k.isPrivate(v) && (isPlainData(t) || k.isMeasured(m)), k.isAliasDefinition(m.expr):
			case slices.ContainsFunc(k.accumulators, func(a *accumulator) bool { return a.place.holds(m.place) && (isPlainData(t) || a.form == filter) }):
			case v != nil && k.isSteady(v) && (isPlainData(t) || k.isMeasured(m)):
			case is[*types.Signature](t): // a closure may have any variable
				places = append(places, place{})
			default:
				places = append(places, k.trace(m.place))
			}
		}
	}
	return places
}
