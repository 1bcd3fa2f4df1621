package check_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/command"
)

func TestCommandOutcomes(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	plumbCheck := func(options check.Options) (command.Outcome, finding.Report) {
		var stdout, stderr strings.Builder
		env := command.Env{Dir: dir, Stdout: &stdout, Stderr: &stderr, Environ: os.Environ()}
		outcome := command.Run(t.Context(), env, command.Check, command.Options{JSON: true, Check: command.CheckOptions{Options: options}}, self)
		var report finding.Report
		if err := json.Unmarshal([]byte(stdout.String()), &report); err != nil {
			t.Fatal(err, stderr.String())
		}
		return outcome, report
	}
	outcome, _ := plumbCheck(check.Options{Types: []string{"toy_correct_conflicts"}})
	equal(t, outcome, command.Succeeded)

	crashing := []string{"toy_panics_on_empty"}
	outcome, report := plumbCheck(check.Options{Types: crashing})
	equal(t, outcome, command.FoundChanges)
	equal(t, report.Findings[0].Reproducer, filepath.Join("plumb-findings", "toy_panics_on_empty-name.crash"))
	if _, err := os.Stat(filepath.Join(dir, report.Findings[0].Reproducer, "main.tf")); err != nil {
		t.Error(err)
	}

	outcome, _ = plumbCheck(check.Options{Types: crashing, Baseline: "known.json", UpdateBaseline: true})
	equal(t, outcome, command.Succeeded)
}

func TestLiveChecksItsExamplesBeforeItAsks(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const example = "resources/toy_correct_conflicts/resource.tf"
	for name, c := range map[string]struct {
		path, content, want string
		asks                bool
	}{
		"none":   {"notes.txt", "", "1 from the schema alone", true},
		"broken": {"examples/" + example, "resource {", "resource.tf:1", false},
		"sound":  {"examples/" + example, `resource "toy_correct_conflicts" "a" {}`, "1 from examples", true},
	} {
		var said strings.Builder
		env := command.Env{Dir: t.TempDir(), Stdin: strings.NewReader("no\n"), Stdout: &said, Stderr: &said, Environ: os.Environ()}
		write(t, filepath.Join(env.Dir, c.path), c.content)
		options := check.Options{Live: true, Types: []string{"toy_correct_conflicts"}}
		outcome := command.Run(t.Context(), env, command.Check, command.Options{Check: command.CheckOptions{Options: options}}, self)
		text := strings.Join(strings.Fields(said.String()), " ")
		if outcome != command.Failed || !strings.Contains(text, c.want) || strings.Contains(text, "not approved") != c.asks {
			t.Errorf("%s: got %v, want %q in:\n%s", name, outcome, c.want, &said)
		}
	}
}
