package runtime

import (
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
)

// The loop could be run again, but nothing does that on a named device.
func TestARepeatableLoopSaysHowFarItCame(t *testing.T) {
	const n = 20_000
	r := newRig(t)
	r.Limit, r.onLaunch = 16<<10, func() {
		if len(r.launched) == 3 {
			r.Err = driver.ErrLost
		}
	}
	wantError(t, double(on(t, "cuda"), make([]float32, n), ramp(n)), "iterations have run")
}
