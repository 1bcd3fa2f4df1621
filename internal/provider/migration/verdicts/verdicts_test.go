package verdicts

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/schemadiff"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// A change is breaking if, on any library, the old configuration and state fail with the new schema.
func TestCLIBreaksWhatDiffCallsBreaking(t *testing.T) {
	trials := newTrials(t)
	clitest.Only(t, []string{"terraform", "tofu"}, func(t *testing.T, w *clitest.Workspace) {
		failures := map[string]string{}
		// A CLI's time grows faster than the number of providers.
		for batch := range slices.Chunk(trials, 50) {
			w.Dir = t.TempDir()
			maps.Copy(failures, upgrade(t, w, batch))
		}
		for title, same := range groupBy(trials, trial.title) {
			var failed []string
			for _, tr := range same {
				if failures[tr.id] != "" {
					failed = append(failed, tr.library.name+": "+failures[tr.id])
				}
			}
			t.Logf("%s: %q", title, failed)
			if verdict := same[0].verdict; slices.ContainsFunc(verdict, schemadiff.Change.IsBreaking) != (failed != nil) {
				t.Errorf("%s: the failures are %q, and the verdict is\n%s", title, failed, schemadiff.Text(verdict))
			}
		}
	})
}

var trialID = regexp.MustCompile(`trial\d+`)

// upgrade applies with the old schemas and then with the new, and returns an error of each trial that fails.
// One error can hide another, so those trials go back to their old schemas until the plan passes.
func upgrade(t *testing.T, w *clitest.Workspace, trials []trial) map[string]string {
	providers := groupBy(trials, trial.provider)
	use := func(choose func(trial) declaration) {
		w.Serve("", nil)
		for name, trials := range providers {
			w.Beside(address(name), serve(trials, choose))
		}
	}
	var sources strings.Builder
	for name := range providers {
		fmt.Fprintf(&sources, "%s = { source = %q }\n", name, address(name))
	}
	for _, tr := range trials {
		w.WriteFile(tr.id+".tf", tr.configuration())
	}
	use(func(tr trial) declaration { return tr.before })
	w.Write("terraform {\n required_providers {\n" + sources.String() + "}\n}\n").Apply()

	failures := map[string]string{}
	for {
		use(func(tr trial) declaration {
			if failures[tr.id] != "" {
				return tr.before
			}
			return tr.after
		})
		plan := w.Run("plan", "-json", "-out=saved")
		if !plan.Failed {
			noteFailures(t, w.Run("apply", "-json", "saved"), failures)
			return failures
		}
		noteFailures(t, plan, failures)
	}
}

// noteFailures requires that a command either succeed, or blame a trial that had not failed yet.
func noteFailures(t *testing.T, r *clitest.Result, failures map[string]string) {
	known := len(failures)
	for line := range strings.Lines(r.Stdout) {
		var message struct {
			Diagnostic struct{ Severity, Summary string }
		}
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatal(err, line)
		}
		if id := trialID.FindString(line); message.Diagnostic.Severity == "error" && id != "" {
			failures[id] = message.Diagnostic.Summary
		}
	}
	if len(failures) == known {
		r.OK()
	}
}

func groupBy(trials []trial, key func(trial) string) map[string][]trial {
	groups := map[string][]trial{}
	for _, tr := range trials {
		groups[key(tr)] = append(groups[key(tr)], tr)
	}
	return groups
}
