package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/plan"
)

// judgeInnerLoops refuses the dependences that are certain among the iterations of marked inner loops,
// and finds whether threads can share those loops. One thread keeps their order, so any doubt leaves them to one.
func judgeInnerLoops(u *unit) {
	sharable, long := true, false
	var counts []bounds.ID
	for v := range u.values(ir.Turn) {
		t := u.newTurn(v)
		count := t.count()
		sharable = t.judgeStores() && v.Block.Func == u.iterate && sharable
		long = long || u.bounds.Known(count).Hi >= plan.TeamLength
		intern(&counts, count)
	}
	if u.shares = sharable && long && u.jobsAreSelfContained(); u.shares {
		for _, count := range counts {
			u.Plan.InnerCounts = append(u.Plan.InnerCounts, u.bounds.Export(count))
		}
	}
}

// jobsAreSelfContained reports whether lanes can do without the leader's heap, and callees hide no writes.
func (u *unit) jobsAreSelfContained() bool {
	allocates := false
	for range u.values(ir.Alloc) {
		allocates = true
	}
	needsLeader := func(v *ir.Value) bool {
		_, storesPointer := storedPointer(v)
		return v.Op == ir.Alloc || v.Op == ir.Thread || v.Op == ir.Append || storesPointer && allocates && u.flow.reaches[v.Args[0]] != 0
	}
	unfit := calls.Having(u.callees(), func(v *ir.Value) bool {
		return needsLeader(v) || v.Op == ir.Store && u.flow.reaches[v.Args[0]] != 0
	})
	jobs, ok := findJobs(u.iterate)
	return ok && !slices.ContainsFunc(jobs, func(j job) bool {
		return slices.ContainsFunc(j.values(), func(v *ir.Value) bool {
			return needsLeader(v) || (v.Op == ir.Call || v.Op == ir.Try) && unfit[v.Callee()]
		})
	})
}
