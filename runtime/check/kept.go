package check

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/runtime/check/graph"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Keeper remembers kept values as stubs last knew them, so that a change
// without Update is found on any device. The methods of a nil Keeper do nothing.
//
// Under the check each call ends by fetching, so between calls the host's bytes are the newest.
type Keeper struct {
	values []graph.Root
	shadow *graph.Shadow
}

// A register has the Keepers that are open.
type register struct {
	mu      sync.Mutex
	keepers []*Keeper
	calls   int // under way; only without any does a change have to be the host's
}

var kept register

// Keep returns nil unless the check is on.
func Keep(values ...any) *Keeper {
	if !isOn() {
		return nil
	}
	k := &Keeper{values: roots([]string{"kept"}, []reflect.Value{reflect.ValueOf(slices.Clone(values))})}
	kept.mu.Lock()
	defer kept.mu.Unlock()
	kept.keepers = append(kept.keepers, k)
	k.update()
	return k
}

// Update accepts the values as they are now.
func (k *Keeper) Update() {
	if k == nil {
		return
	}
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if slices.Contains(kept.keepers, k) {
		k.update()
	}
}

func (k *Keeper) update() {
	reach := graph.ReachOf(new(plan.Conduct), k.values)
	k.shadow = graph.NewShadow(reach)
	for _, other := range kept.keepers { // it may have some of the same values
		other.shadow.Refresh(reach)
	}
}

// Close forgets the values.
func (k *Keeper) Close() {
	if k == nil {
		return
	}
	kept.mu.Lock()
	defer kept.mu.Unlock()
	kept.keepers = slices.DeleteFunc(kept.keepers, func(other *Keeper) bool { return other == k })
}

// A visit is one call's use of kept values.
type visit struct {
	*register
	reach *graph.Reach // nil if nothing was kept when it began
}

// enter fails if the host has changed a kept value that the call can reach. Others may yet get their Update.
func (r *register) enter(c *plan.Conduct, args []graph.Root) (visit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	v := visit{register: r}
	if len(r.keepers) > 0 {
		v.reach = new(graph.ReachOf(c, args))
	}
	for _, k := range r.keepers {
		if r.calls > 0 {
			break
		}
		if d := k.shadow.Changed(*v.reach); d != nil {
			return v, fmt.Errorf("%s is kept, and the host has changed it from %s to %s; call Update after such a change", d.Path, d.Want, d.Got)
		}
	}
	r.calls++
	return v, nil
}

// leave accepts what the call has written: within its reach if it is confined to that, and otherwise anywhere.
func (v visit) leave(confined bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.calls--
	for _, k := range v.keepers {
		if confined && v.reach != nil {
			k.shadow.Refresh(*v.reach)
		} else {
			k.shadow.RefreshAll()
		}
	}
}

// fetchKept brings the results in kept values to the host. They stay on their devices too.
func fetchKept() error {
	var scope memory.Scope
	if err := scope.ForHost(plan.AllKinds, 0); err != nil {
		return err
	}
	return scope.Close()
}
