package output_test

import (
	"encoding/json"
	"strings"
	"testing"

	peer "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/check/output/sarif"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

var thing = finding.Subject{Kind: finding.Resource, Type: "toy_it"}

func key(rule finding.Rule, path string) finding.Key {
	return finding.Key{Rule: rule, Subject: thing, Path: path}
}

var report = finding.Report{
	Findings: []finding.Finding{
		{Key: key(rules.Crash.Name, "name"), Summary: "It crashes", Detail: "\x1b[2Jboom", Reproducer: "my out/a"},
		{Key: key(rules.UnknownValue.Name, "a[*]"), Framework: true},
		{Key: key(rules.UnknownValue.Name, "b[*]"), Framework: true},
	},
	Accepted: []finding.Finding{{Key: key(rules.NullElement.Name, "c[*]")}},
	Coverage: []finding.Coverage{{Subject: thing, Uncovered: "nothing is valid"}},
}

func contains(t *testing.T, text string, counts map[string]int) {
	t.Helper()
	for part, want := range counts {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q occurs %d times, want %d, in:\n%s", part, got, want, text)
		}
	}
}

func TestText(t *testing.T) {
	var text, clean strings.Builder
	if output.Text(&text, report) != nil || output.Text(&clean, finding.Report{Coverage: report.Coverage}) != nil {
		t.Fatal("cannot write")
	}
	contains(t, text.String(), map[string]int{
		rules.FrameworkDefect.Title + " (2)": 1, "Fix in SDKv2:": 2, "\x1b": 0, "toy_it: nothing is valid": 1,
		"3 findings, besides 1 that the baseline accepts.": 1,
	})
	contains(t, clean.String(), map[string]int{"covered 0 of 1 type": 1, "No findings in what was covered.": 1})
}

func TestJSON(t *testing.T) {
	var text, clean strings.Builder
	if output.JSON(&text, report) != nil || output.JSON(&clean, finding.Report{}) != nil {
		t.Fatal("cannot write")
	}
	var document struct{ Findings []map[string]any }
	if err := json.Unmarshal([]byte(text.String()), &document); err != nil {
		t.Fatal(err)
	}
	for field, want := range map[string]string{"rule": "crash", "type": "toy_it", "path": "name", "summary": "It crashes", "reproducer": "my out/a"} {
		if got := document.Findings[0][field]; got != want {
			t.Errorf("%s is %v, want %s", field, got, want)
		}
	}
	contains(t, clean.String(), map[string]int{`"findings": []`: 1})
}

func TestSARIF(t *testing.T) {
	var text strings.Builder
	if err := sarif.Write(&text, report, "1.0.0", true); err != nil {
		t.Fatal(err)
	}
	read, err := peer.FromString(text.String())
	if err == nil {
		err = read.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	contains(t, text.String(), map[string]int{`"ruleId"`: 4, "my%20out/a/main.tf": 1, `"kind": "external"`: 1, "toy_it is not covered": 1, "Fix in Plumb": len(rules.All) + 2})
}
