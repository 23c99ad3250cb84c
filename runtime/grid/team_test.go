package grid

import (
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestTeamLanes(t *testing.T) {
	const unknown = -1
	for _, c := range []struct {
		rows    int
		longest int64
		want    int
	}{
		{1, 1e6, 256}, {16384, 16384, 256}, {1e6, 512, 128}, {100, 40, 32},
		{1e6, 3, 0}, {1, 3, 0}, {1e6, 100, 0},
		{10, unknown, 256}, {20_000, unknown, 32}, {1e6, unknown, 0},
	} {
		if got := TeamLanes(driver.Info{GPU: true, Units: 132}, &plan.Kernel{Lanes: 256}, c.rows, c.longest); got != c.want {
			t.Errorf("%d rows of %d get %d lanes, want %d", c.rows, c.longest, got, c.want)
		}
	}
}
