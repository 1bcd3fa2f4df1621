package check_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/testsupport/checktest"
)

func TestEphemeralIsSelectedByKindAndLearnsFromItsExample(t *testing.T) {
	p := checktest.Provider{Resources: map[string]checktest.Type{"toy_it": guarded}, Ephemerals: map[string]checktest.Type{"toy_it": guarded}}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "ephemeral-resources", "toy_it", "ephemeral-resource.tf"), `ephemeral "toy_it" "a" { token = "open-sesame" }`)
	coverage := run(t, p, check.Options{Types: []string{"ephemeral.*"}, Examples: dir}).Coverage
	if len(coverage) != 1 || coverage[0].Kind != finding.Ephemeral || coverage[0].Uncovered != "" {
		t.Errorf("got %+v", coverage)
	}
}

// withFunction panics if its function is called.
func withFunction() checktest.Provider {
	p := only(lookAlikes["formats"])
	p.Functions = map[string]*tfprotov6.Function{"now": {
		Parameters: []*tfprotov6.FunctionParameter{{Name: "zone", Type: tftypes.String}}, Return: &tfprotov6.FunctionReturn{Type: tftypes.String},
	}}
	return p
}

func TestFunctionsAreCalledOnlyWithLive(t *testing.T) {
	report := run(t, withFunction(), check.Options{})
	var text strings.Builder
	if err := output.Text(&text, report); err != nil || !strings.HasPrefix(text.String(), "No findings.\n") || !strings.HasSuffix(text.String(), "checks them alone.\n") {
		t.Errorf("got %v\n%s", err, &text)
	}
	functions := check.Options{Types: []string{"function.*"}}
	_, err := check.Run(t.Context(), withFunction().Factory(), functions)
	fails(t, err, "called only with -live")

	functions.Live = true
	equal(t, keys(run(t, withFunction(), functions).Findings), []string{"crash function.now"})
}

func TestBrokenExampleOfFunction(t *testing.T) {
	for call, want := range map[string]string{"now()": "function.tf:1: in the call of now, the number of arguments is 0", "now([])": "zone has the wrong type"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "functions", "now", "function.tf"), "locals { a = provider::toy::"+call+" }")
		report := run(t, withFunction(), check.Options{Types: []string{"function.now"}, Live: true, Examples: dir})
		if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], want) {
			t.Errorf("got the warnings %q, want %q", report.Warnings, want)
		}
	}
}

func TestOfflineUpdateKeepsLiveFindings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	write(t, path, `{"findings": [
		{"rule": "crash", "kind": "resource", "type": "toy_it", "path": "fixed"},
		{"rule": "crash", "kind": "resource", "type": "toy_it", "path": "size", "live": true},
		{"rule": "perpetual-diff", "kind": "resource", "type": "toy_it", "path": "code"},
		{"rule": "crash", "kind": "function", "type": "now", "path": "", "live": true}
	]}`)
	run(t, withFunction(), check.Options{Baseline: path, UpdateBaseline: true})
	var kept finding.Report
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &kept) != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	equal(t, keys(kept.Findings), []string{"crash function.now", "crash toy_it.size", "perpetual-diff toy_it.code"})
	equal(t, kept.Findings[1].Live, true)
}
