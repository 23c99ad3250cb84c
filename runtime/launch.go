package runtime

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A launch is the parameters that differ among the launches of one loop.
type launch struct {
	lo, hi, walk int
	in, out      driver.Addr // partial results
}

// parallel launches a loop without accumulations, and waits for it.
func (o *offload) parallel() (r *report, err error) {
	if o.stream != nil {
		err = o.stream.launchAll()
	} else if blocks := o.chooseBlocks(); blocks != nil && !o.plan.General.Team {
		err = o.launchBlocks(blocks)
	} else {
		_, err = o.pace(o.gaitOf(&o.device.info, &o.plan.General), o.stretch, o.launchStretch)
	}
	if err != nil {
		return nil, err
	}
	r, _, err = o.collect(0)
	return r, err
}

// launchStretch launches iterations without accumulations. Unless teams run them, those of a nest are whole rows.
func (o *offload) launchStretch(lo, hi int) error {
	switch {
	case o.plan.General.Team:
		return o.split(lo, hi, 1, func(k *plan.Kernel, lo, hi int) error {
			return o.launch(k, o.shaper.Tiles(k, hi-lo), launch{lo: lo, hi: hi, walk: 1})
		})
	case len(o.axes) > 1:
		return o.launchSlab(lo/o.row(), hi/o.row())
	}
	return o.launchRange(lo, hi)
}

func (o *offload) launchRange(lo, hi int) error {
	line := func(k *plan.Kernel, lo, hi int) error {
		return o.launch(k, o.shaper.Line(k, hi-lo), launch{lo: lo, hi: hi, walk: 1})
	}
	first := lo + o.lead(stretch{lo, hi})
	if first > lo {
		if err := line(&o.plan.General, lo, first); err != nil {
			return err
		}
	}
	return o.split(first, hi, o.plan.Fast.Run, line)
}

// launchSlab launches a range of a nest's outermost axis.
func (o *offload) launchSlab(lo, hi int) error {
	counts := make([]int, 0, plan.MaxAxes)
	for _, a := range o.axes {
		counts = append(counts, a.count)
	}
	counts[0] = hi - lo
	return o.split(lo, hi, 1, func(k *plan.Kernel, lo, hi int) error {
		if k.Crosswise { // split makes one launch of a nest
			slices.Reverse(counts)
		}
		shape, walk := o.shaper.Nest(k, counts)
		return o.launch(k, shape, launch{lo: lo, hi: hi, walk: walk})
	})
}

// split gives the Fast kernel, if it may run, all whole units from lo to hi, and General the rest.
func (o *offload) split(lo, hi, unit int, launch func(k *plan.Kernel, lo, hi int) error) error {
	if o.fast && hi-lo >= unit {
		rest := hi - (hi-lo)%unit
		if err := launch(&o.plan.Fast, lo, rest); err != nil {
			return err
		}
		lo = rest
	}
	if lo == hi {
		return nil
	}
	return launch(&o.plan.General, lo, hi)
}

func (o *offload) launch(k *plan.Kernel, shape driver.Grid, l launch) error {
	if len(k.Spilled) > 0 {
		words := make([]byte, 0, len(k.Spilled)*wordBytes)
		for _, p := range k.Spilled {
			words = binary.LittleEndian.AppendUint64(words, o.param(p, &l))
		}
		if err := o.device.Write(o.spill, words); err != nil {
			return err
		}
	}
	d := o.device
	d.params = d.params[:0]
	for _, p := range k.Params {
		d.params = append(d.params, o.param(p, &l))
	}
	if k.Fails && o.mayFail() {
		d.mailbox.clean = false
	}
	o.call.profile.countLaunch(k.Name)
	if err := o.program.Launch(k.Name, shape, d.params); err != nil {
		return err
	}
	o.launched.Store(true)
	return nil
}

func (o *offload) param(p plan.Param, l *launch) uint64 {
	switch p.Kind {
	case plan.InputValue:
		return o.inputs[p.Index].bits
	case plan.RegionAddr:
		return uint64(o.regionAddr(p.Index))
	case plan.AxisStart:
		return uint64(o.axes[p.Index].start)
	case plan.AxisStep:
		return uint64(o.axes[p.Index].step)
	case plan.AxisCount:
		return uint64(o.axes[p.Index].count)
	case plan.RangeLo:
		return uint64(l.lo)
	case plan.RangeHi:
		return uint64(l.hi)
	case plan.RangeWalk:
		return uint64(l.walk)
	case plan.StatusAddr:
		return uint64(o.device.mailbox.status)
	case plan.FrameAddr:
		return uint64(o.frames)
	case plan.PartialsIn:
		return uint64(l.in)
	case plan.PartialsOut:
		return uint64(l.out)
	case plan.TotalsAddr:
		return uint64(o.totals)
	case plan.SpoolAddr:
		return uint64(o.spoolParam(p.Index, l))
	case plan.LedgerAddr:
		return uint64(o.pass.ledger)
	case plan.OutputAddr:
		return uint64(o.pass.outputs[p.Index].Addr())
	case plan.SpillAddr:
		return uint64(o.spill)
	case plan.HeapAddr:
		return uint64(o.heap)
	case plan.TableAt, plan.TableRows, plan.TableCopies, plan.TableFirst:
		return uint64(o.tableParam(p))
	case plan.StackBytes:
		return uint64(o.room.stack)
	}
	panic(fmt.Sprintf("gokernel: the plan has a parameter of the unknown kind %d; run go generate, or upgrade gokernel to the version that wrote the plan", p.Kind))
}
