package tests

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
)

// TestRaces runs the programs that are marked for it under the race detector, which needs a C compiler.
func TestRaces(t *testing.T) {
	list := slices.DeleteFunc(programs(t, false), func(p program) bool { return !p.marked("race") })
	if _, err := exec.LookPath("gcc"); err != nil || testing.Short() || len(list) == 0 {
		t.Skip("it needs gcc, a marked program, and more time than -short gives")
	}
	t.Parallel()
	m := newModule(t, list)
	m.generateSuite(t, list)
	m.run(t, []string{"CGO_ENABLED=1"}, "go", "test", "-c", "-race", "-vet=off", "-o", "all.test")
	for _, device := range testenv.Devices(t) {
		for _, p := range list {
			t.Run(p.name+"/"+device, func(t *testing.T) { runOn(t, m, p, device) })
		}
	}
}
