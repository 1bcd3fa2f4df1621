package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/bench/internal/api"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var libraries = []string{"plumb", "framework"}

// build compiles a command of this module into dir, and returns its path.
func build(tb testing.TB, command, dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	path := filepath.Join(dir, name)
	if output, err := exec.Command("go", "build", "-o", path, "./cmd/"+command).CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, output)
	}
	return path
}

// quietEnvironment is that of a user who has not asked for logs.
func quietEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TF_") })
}

const configuration = `
terraform {
  required_providers {
    bench = { source = %q }
  }
}

resource "bench_list" "this" {
  rules = jsondecode(file("rules.json"))
}
`

// workspace is a directory whose one resource is a list, and whose provider is the meter.
type workspace struct {
	terraform, dir string
	providers      map[string]string
}

func newWorkspace(tb testing.TB, rules int) workspace {
	w := workspace{testenv.Program(tb, "terraform"), tb.TempDir(), map[string]string{}}
	for _, library := range libraries {
		w.providers[library] = build(tb, library+"-provider", w.dir, library)
	}
	build(tb, "meter", w.dir, "terraform-provider-bench")
	rulesJSON, err := json.Marshal(configuredRules("list", rules))
	check(tb, err)
	for name, text := range map[string]string{
		"main.tf":    fmt.Sprintf(configuration, api.Address),
		"rules.json": string(rulesJSON),
		"cli.tfrc":   fmt.Sprintf("provider_installation {\n  dev_overrides { %q = %q }\n}\n", api.Address, w.dir),
	} {
		check(tb, os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
	}
	return w
}

// run runs Terraform, and returns the CPU time, in nanoseconds, of all the provider processes that it started.
func (w workspace) run(tb testing.TB, library string, args ...string) (cpu float64) {
	record := filepath.Join(tb.TempDir(), "meter.log")
	cmd := exec.Command(w.terraform, append(args, "-no-color", "-input=false")...)
	cmd.Dir = w.dir
	cmd.Env = append(quietEnvironment(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+filepath.Join(w.dir, "cli.tfrc"),
		"METER_PROGRAM="+w.providers[library], "METER_LOG="+record)
	if output, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("terraform %s with %s: %v\n%.4000s", args[0], library, err, output)
	}
	lines, err := os.ReadFile(record)
	check(tb, err)
	running := 0
	for line := range strings.FieldsSeq(string(lines)) {
		if line == "start" {
			running++
			continue
		}
		used, err := strconv.ParseFloat(line, 64)
		check(tb, err)
		cpu, running = cpu+used, running-1
	}
	if running != 0 {
		tb.Fatalf("%d provider processes were killed before their time was recorded", running)
	}
	return cpu
}

// emptyPlan fails unless the plan finds no change.
func (w workspace) emptyPlan(tb testing.TB, library string) (cpu float64) {
	return w.run(tb, library, "plan", "-detailed-exitcode")
}

// BenchmarkServed is a whole terraform plan. Its CPU time is the provider's alone.
func BenchmarkServed(b *testing.B) {
	const rules = 2000
	w := newWorkspace(b, rules)
	w.run(b, "plumb", "apply", "-auto-approve")
	for _, library := range libraries {
		b.Run(fmt.Sprintf("%s/list/%d", library, rules), func(b *testing.B) {
			var cpu float64
			for b.Loop() {
				cpu += w.emptyPlan(b, library)
			}
			b.ReportMetric(cpu/float64(b.N), cpuUnit)
		})
	}
}

func TestCLIEachProviderPlansNothingForTheOthersState(t *testing.T) {
	w := newWorkspace(t, 20)
	for i, creator := range libraries {
		w.run(t, creator, "apply", "-auto-approve")
		other := libraries[1-i]
		if cpu := w.emptyPlan(t, other); cpu <= 0 {
			t.Errorf("the meter recorded %v ns for %s", cpu, other)
		}
		w.run(t, other, "destroy", "-auto-approve")
	}
}
