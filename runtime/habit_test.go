package runtime

import (
	"testing"

	"github.com/gokernel/gokernel/runtime/placement"
)

// leftToStub runs a loop that doubles x as a stub would, and reports whether it had to be described.
func leftToStub(t *testing.T, call *Call, x []float32) (described bool) {
	t.Helper()
	if !call.Tiny(0, len(x)) && call.Loop(0, func(l *Loop) {
		described = true
		Range(l, len(x))
		l.Bind(&x, &x)
		l.Parallel(func(*Block[struct{}]) {})
	}) {
		t.Error("the loop was not left to the stub")
	}
	return described
}

func TestAHabitIsNeitherDescribedNorTimed(t *testing.T) {
	_, _, a := newAutoRig(t)
	a.favour(placement.OneCore)
	x, habits := ramp(manyIterations), 0
	must(t, stub(on(t, "auto"), claimingDouble(), func(call *Call) {
		for range 200 {
			if leftToStub(t, call, x) {
				continue
			}
			if habits++; !call.course.plain.IsZero() {
				t.Fatal("a run by habit counts towards the time of the one before")
			}
		}
	}))
	if habits < 100 {
		t.Errorf("%d of 200 runs went by habit", habits)
	}
}
