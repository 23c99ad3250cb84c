package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gokernel/gokernel/internal/randomgo"
	"github.com/gokernel/gokernel/internal/testenv"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the first random function; the others follow it")
	functions = flag.Uint64("functions", 0, "how many random functions to try (default 5, or 2 under -short)")
)

// TestRandom compares random functions with their stubs. One that fails as sN comes back with -seed=N -functions=1.
func TestRandom(t *testing.T) {
	count := *functions
	switch {
	case count > 0:
	case testing.Short():
		count = 2
	default:
		count = 5
	}
	var list []program
	for n := range count {
		name := fmt.Sprint("s", *seed+n)
		source, err := randomgo.Program(name, "programs/trial", *seed+n)
		check(t, err)
		list = append(list, program{"random/" + name, source})
	}
	m := newModule(t, list)
	trial, err := os.ReadFile("../internal/randomgo/trial/trial.go")
	check(t, err)
	m.write(t, "trial/trial.go", string(trial))
	m.generateSuite(t, list)
	m.run(t, nil, "go", "test", "-c", "-vet=off", "-trimpath", "-o", "all.test")

	devices := testenv.Devices(t)
	for _, p := range list {
		name := filepath.Base(p.name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(p.source)
				}
			})
			t.Run("ptxas", func(t *testing.T) { assemble(t, m, p) })
			for _, device := range devices {
				t.Run(device, func(t *testing.T) {
					// PoCL would otherwise compile a kernel again for each shape of group.
					// Without a profile, the CPU would leave short loops as they are written.
					m.run(t, []string{"GOKERNEL_DEVICE=" + device, "POCL_WORK_GROUP_SPECIALIZATION=0", "GOKERNEL_PROFILE=" + os.DevNull}, m.path("all.test"),
						"-test.timeout=5m", fmt.Sprint("-test.short=", testing.Short()), "-test.run=^Test$/^random$/^"+name+"$")
				})
			}
		})
	}
}
