package tests

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/generate"
	"github.com/gokernel/gokernel/internal/testenv"
)

var pack = flag.String("pack", "", "only build the programs, into a test binary with this absolute path; a pattern for each goes to PATH.parts")

func TestPrograms(t *testing.T) {
	list := programs(t, false)
	m := newModule(t, list)
	m.generateSuite(t, list)
	if *pack != "" {
		m.run(t, nil, "go", "test", "-c", "-trimpath", "-ldflags=-s -w", "-o", *pack)
		var patterns strings.Builder
		for _, p := range list {
			fmt.Fprintln(&patterns, p.pattern())
		}
		check(t, os.WriteFile(*pack+".parts", []byte(patterns.String()), 0o666))
		return
	}
	if !testing.Short() {
		m.run(t, nil, "go", "vet", "./...")
	}
	m.run(t, nil, "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", "all.test")

	devices := testenv.Devices(t)
	for _, p := range list {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			if !testing.Short() {
				t.Run("ptxas", func(t *testing.T) { assemble(t, m, p) })
			}
			for _, device := range devices {
				t.Run(device, func(t *testing.T) { runOn(t, m, p, device) })
			}
		})
	}
}

// generateSuite writes the programs' generated files, and the test file that runs them.
func (m module) generateSuite(t *testing.T, list []program) {
	t.Helper()
	output, err := generate.Run(string(m), "./...")
	check(t, err)
	check(t, output.Write())
	m.write(t, "all_test.go", suite(list))
}

// suite is a test file with a subtest for each program.
func suite(list []program) string {
	var imports, calls strings.Builder
	for i, p := range list {
		fmt.Fprintf(&imports, "import p%d %q\n", i, "programs/"+p.name)
		fmt.Fprintf(&calls, "t.Run(%q, p%d.Check)\n", p.name, i)
	}
	return fmt.Sprintf("package all\nimport \"testing\"\n%sfunc Test(t *testing.T) {\n%s}\n", &imports, &calls)
}

// pattern selects p in the suite.
func (p program) pattern() string { return "^Test$/^" + strings.Replace(p.name, "/", "$/^", 1) + "$" }

func assemble(t *testing.T, m module, p program) {
	ptxas := testenv.Ptxas(t)
	files, err := filepath.Glob(m.path(p.name + "/gokernel_gen/*.ptx"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no PTX was generated: %v", err)
	}
	for _, file := range files {
		m.run(t, nil, ptxas, "-arch=sm_90", "-o", os.DevNull, file)
	}
}

// runOn also takes the profile as witness that the results were not computed by the plain loops.
func runOn(t *testing.T, m module, p program, device string) {
	profile := filepath.Join(t.TempDir(), "profile")
	m.run(t, []string{"GOKERNEL_DEVICE=" + device, "GOKERNEL_PROFILE=" + profile},
		m.path("all.test"), "-test.timeout=5m", fmt.Sprint("-test.short=", testing.Short()), "-test.run="+p.pattern())
	lines, err := os.ReadFile(profile)
	check(t, err)
	launches := 0
	for line := range bytes.Lines(lines) {
		var call struct {
			Launches int
			InOrder  []any `json:"in_order"`
		}
		check(t, json.Unmarshal(line, &call))
		launches += call.Launches
		if len(call.InOrder) > 0 && !p.marked("in order") {
			t.Fatalf("a loop was left to the host: %s", line)
		}
	}
	if launches == 0 && device != "cpu" {
		t.Error("no kernel was launched")
	}
}
