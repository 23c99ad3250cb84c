// A stub that runs during initialisation, and whose kernel can reach a variable and a func that depend on the stub.
package initcycle

import (
	"context"
	"testing"

	"programs/same"
)

type Op interface{ Apply(int) int }

type Scale struct{}

func (Scale) Apply(v int) int { return v * len(steps) }

var steps = []func([]int) error{run, run, run}

func run(x []int) error { return MapKernel(context.Background(), x, Scale{}, nil) }

type Shift int

func (s Shift) Apply(v int) int { return v + int(s) }

func double(v int) int { return 2 * v }

//gokernel:parallel
func Map(x []int, op Op, chosen []func(int) int) {
	for i := range x {
		x[i] = op.Apply(x[i])
		if i < len(chosen) {
			chosen[i] = double
		}
	}
}

var early, chosen = []int{1, 2}, make([]func(int) int, 1)

var errEarly = MapKernel(context.Background(), early, Shift(5), chosen)

func Check(t *testing.T) {
	same.OK(t, errEarly)
	same.Bits(t, early, []int{6, 7})
	same.Bits(t, chosen[0](4), 8)
	x := []int{1, 2}
	same.OK(t, steps[0](x))
	same.Bits(t, x, []int{3, 6})
}
