package interp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Panic is the error of a Call that ends in a Panic, a Raise or a failed Check.
type Panic struct {
	Failure *ir.Failure
	X, Y    int64
	Pos     *ir.Pos
}

func (p *Panic) Error() string {
	return fmt.Sprintf("panic %+v with x=%d, y=%d", *p.Failure, p.X, p.Y)
}

func panicAt(v *ir.Value, x, y int64) *Panic {
	return &Panic{Failure: v.Aux.(*ir.Failure), X: x, Y: y, Pos: v.Pos}
}

// A site is what the status of a caught panic stands for.
type site struct {
	failure *ir.Failure
	pos     *ir.Pos
}

// try gives the results of a Try whose callee ended with err.
func (m *Machine) try(err error) ([]int64, error) {
	p, ok := errors.AsType[*Panic](err)
	if !ok || p.Failure.Kind >= plan.OutOfHeap {
		return []int64{0, 0, 0}, err
	}
	at := site{p.Failure, p.Pos}
	if !slices.Contains(m.sites, at) {
		m.sites = append(m.sites, at)
	}
	status := plan.NewStatus(slices.Index(m.sites, at)+1, p.Failure.Kind, p.Failure.Signed)
	return []int64{int64(status), p.X, p.Y}, nil
}

// raise is the panic that a Raise goes on with.
func (m *Machine) raise(v *ir.Value, status plan.Status, x, y int64) error {
	if status == 0 || status.Site() > len(m.sites) {
		return faultf("raise of status %#x, which no try has caught", status)
	}
	at := site{&ir.Failure{}, v.Pos}
	if status.Site() > 0 {
		at = m.sites[status.Site()-1]
	}
	if at.failure.Kind != status.Kind() {
		at.failure = &ir.Failure{Kind: status.Kind(), Signed: status.Signed()}
	}
	return &Panic{Failure: at.failure, X: x, Y: y, Pos: at.pos}
}
