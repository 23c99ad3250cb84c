package passes

import (
	"path/filepath"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
)

func TestPhasesOfARowsSum(t *testing.T) {
	u := compileThrough(t, "RowSums", "teams")
	golden.Compare(t, filepath.Join("testdata", "teams", "RowSums.golden"), u.teams[u.fast].String())
}

func TestWhichLoopsGetTeams(t *testing.T) {
	for name, want := range map[string]bool{
		"RowSums": true, "Normalise": true, "FastRows": true, "PromisedFrames": true, "SquaredRows": true,
		"FastColumns": false, "UnmarkedRows": false, "ShortRows": false, "HiddenCounts": false, "Frames": false, "Echoes": false, "Wrapped": false,
	} {
		r := compileSample(t, name)
		if got := r.Plan.Team.Name != ""; got != want {
			t.Errorf("%s has a kernel for teams: %v, want %v", name, got, want)
		} else if got && len(valuesOf(kernelOf(t, r, r.Plan.FastTeam), ir.Barrier)) != 2 {
			t.Errorf("want the driver's two barriers alone:\n%s", kernelOf(t, r, r.Plan.FastTeam))
		}
	}
}

func TestChecksInStrandsBecomeGuards(t *testing.T) {
	if r := compileSample(t, "FastRows"); !r.Plan.Team.Fails || r.Plan.FastTeam.Fails {
		t.Errorf("want checks in the general kernel alone; got %+v and %+v", r.Plan.Team, r.Plan.FastTeam)
	}
}
