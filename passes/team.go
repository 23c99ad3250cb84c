package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	maxTeamBytes = 24 << 10 // of the 32 KiB of group memory that OpenCL promises
	boardWords   = 4        // of package launch, before those that each lane has if the kernel can fail
)

// formTeams cuts each variant of the iteration into phases, if threads can
// share its inner loops, and then leaves all functions fit for one thread.
func formTeams(u *unit) {
	if u.shares {
		u.teams = map[*ir.Func]*phases{}
		for _, body := range []*ir.Func{u.iterate, cmp.Or(u.fast, u.iterate)} {
			words := int64(boardWords)
			if u.fails[body].any {
				words += maxLanes
			}
			if u.teams[body] == nil {
				u.teams[body] = cutPhases(body, len(u.loop.Axes), words*ir.I64.Size())
			}
			if p := u.teams[body]; p == nil || p.groupBytes > maxTeamBytes {
				u.teams, u.Plan.InnerCounts = nil, nil
				break
			}
		}
	}
	for _, f := range u.funcs() {
		runAlone(f)
	}
}

// teamKernels makes the kernels that give each iteration a group, if the loop has any.
func (l *launcher) teamKernels() (kernels []kernel) {
	add := func(prefix string, body *ir.Func, described *plan.Kernel) {
		if l.teams[body] == nil {
			return
		}
		team := launcher{unit: l.unit, driver: "Teams", body: body, lanes: maxLanes, length: 1, fields: l.fields, groupBytes: l.teams[body].groupBytes}
		kernels = append(kernels, team.prefixedKernel(prefix, described))
		described.Team = true
	}
	add("team__", l.iterate, &l.Plan.Team)
	add("fast_team__", l.fast, &l.Plan.FastTeam)
	return kernels
}

var teamHooks = hookTable{
	"board": func(h hook) values { return values{h.board().load(h.Builder, field{0, ir.I64})} },
	"post": func(h hook) values {
		h.board().store(h.Builder, field{0, ir.I64}, h.args[1])
		return nil
	},
	"lead": func(h hook) values {
		p, after := h.args[plan.MaxAxes], h.args[plan.MaxAxes+1]
		return h.callPhase(h.counters(), p, h.Func.Bool(false), after, h.Long(0), h.Func.Const(ir.Ptr, 0))
	},
	"work": func(h hook) values {
		var counters values // a strand finds them in group memory
		for _, counter := range h.body.Params[:len(h.loop.Axes)] {
			counters = append(counters, h.Func.Const(counter.Type, 0))
		}
		results := h.callPhase(counters, h.Func.Const(ir.Ptr, 0), slices.Concat(values{h.Func.Bool(true)}, h.args)...)
		return results[len(results)-len(statusResults):]
	},
	"leavesPartials": func(h hook) values { return h.truth(h.accumulates()) },
}

// board is the word whose number is the hook's first argument.
func (h hook) board() location { return inGroup(h.Builder, h.args[0], 1) }

func (h hook) callPhase(counters values, partial *ir.Value, phase ...*ir.Value) values {
	if h.accumulates() {
		counters = append(counters, partial)
	}
	return h.Call(h.teams[h.body].Func, append(counters, phase...)...)
}
