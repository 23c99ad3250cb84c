// GOKERNEL_CHECK finds kept values that the host has changed without Update.
package forgotten

import (
	"context"
	"fmt"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Employee struct{ Rate, Paid int }

//gokernel:parallel
func Pay(staff []*Employee, hours int) {
	for _, e := range staff {
		e.Paid += e.Rate * hours
	}
}

//gokernel:parallel
func Bump(x []int) {
	for i := range x {
		x[i]++
	}
}

// Its host code may change kept values between the stubs that it calls.
//
//gokernel:parallel
func Nested(ctx context.Context, x []int) error {
	for i := range x {
		x[i] *= 2
	}
	x[0] = 50
	return BumpKernel(ctx, x)
}

func Check(t *testing.T) {
	t.Setenv("GOKERNEL_CHECK", "1")
	ctx, staff, x := t.Context(), make([]*Employee, 300), make([]int, 100)
	for i := range staff {
		staff[i] = &Employee{Rate: i}
	}
	kept, again := gokernel.Keep(staff, x), gokernel.Keep(x[:10])
	same.OK(t, PayKernel(ctx, staff, 1))
	same.OK(t, PayKernel(ctx, staff, 1))
	same.OK(t, kept.Fetch())

	staff[257].Paid = 0
	same.OK(t, BumpKernel(ctx, x)) // it does not use the staff
	same.Bits(t, fmt.Sprint(PayKernel(ctx, staff, 1)),
		"gokernel: forgotten.Pay: GOKERNEL_CHECK: staff[257].Paid is kept, and the host has changed it from 514 to 0; call Update after such a change")
	x[1] = 7
	kept.Update()
	same.OK(t, PayKernel(ctx, staff, 1))
	same.OK(t, NestedKernel(ctx, ctx, x))
	same.OK(t, BumpKernel(ctx, x))
	same.OK(t, again.Close())
	same.OK(t, kept.Close())
	same.Bits(t, []int{staff[256].Paid, staff[257].Paid, x[0], x[1], x[2]}, []int{768, 257, 52, 16, 4})

	x[0] = 0
	same.OK(t, BumpKernel(ctx, x))
}
