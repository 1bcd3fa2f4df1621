package output_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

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
		"unknown-value: " + rules.FrameworkDefect.Title: 1, "Fix in SDKv2:": 2, "\x1b": 0, "toy_it: nothing is valid": 1,
		"3 findings, besides 1 that the baseline accepts.": 1,
	})
	contains(t, clean.String(), map[string]int{"covered 0 of 1 type": 1, "No findings in what was covered.": 1})
}

func TestTextStartsWithASummaryAndRanksFindings(t *testing.T) {
	live, sdk := finding.Origin{Live: true}, []finding.Library{finding.SDKv2}
	var text strings.Builder
	err := output.Text(&text, finding.Report{Coverage: []finding.Coverage{{Subject: thing, Live: true}}, Findings: []finding.Finding{
		{Key: key(rules.PerpetualDiff.Name, "upper"), Origin: live, Libraries: sdk, Trigger: finding.ByInvented},
		{Key: key(rules.Crash.Name, "offline"), Libraries: sdk},
		{Key: key(rules.LostOnFailure.Name, "lost"), Origin: live, Libraries: sdk, Trigger: finding.ByInvented, LosesData: true},
		{Key: key(rules.PerpetualDiff.Name, "example"), Origin: live, Libraries: sdk, Trigger: finding.ByExample},
		{Key: key(rules.ImportMismatch.Name, "example"), Origin: live, Libraries: sdk, Trigger: finding.ByExample},
	}})
	order := regexp.MustCompile(`(?s)^4 findings: 1 in an example as it is, 1 that can lose data, 1 in ordinary use, 1 only with invented values.\nLive: covered 1 of 1` +
		`.*toy_it.example.*same cause: import-mismatch.*toy_it.lost.*toy_it.offline.*toy_it.upper.*How to fix`)
	if err != nil || !order.MatchString(text.String()) {
		t.Errorf("got %v\n%s", err, &text)
	}
	contains(t, text.String(), map[string]int{"Fix in SDKv2": 3, "Fix in the framework": 0, "Fix in Plumb": 0})
}

func TestWarningsAreGivenOnce(t *testing.T) {
	var merged finding.Report
	merged.Merge(finding.Report{Warnings: []string{"a.x: Read does not set it.", "a.z: It differs.", "a.x: Read does not set it."}})
	merged.Merge(finding.Report{Warnings: []string{"b.y: Read does not set it.", "One file is broken: EOF", "Another is broken: EOF"}})
	var text strings.Builder
	if err := output.Text(&text, merged); err != nil {
		t.Fatal(err)
	}
	contains(t, text.String(), map[string]int{"Warning: ": 4, "Warning: a.x, b.y: Read does not set it.\n": 1, "Warning: Another is broken: EOF\n": 1})
}

func TestWhichFindingsHaveOneCause(t *testing.T) {
	at := func(rule *rules.Rule, typeName, path, cause string) finding.Finding {
		return finding.Finding{Key: finding.Key{Rule: rule.Name, Subject: finding.Subject{Kind: finding.Resource, Type: typeName}, Path: path}, Cause: cause}
	}
	replacing := func(path string) finding.Finding {
		f := at(rules.ImportMismatch, "a", path, "")
		f.LosesData = true
		return f
	}
	live := func(f finding.Finding) finding.Finding {
		f.Live = true
		return f
	}
	for name, c := range map[string]struct {
		a, b finding.Finding
		want int
	}{
		"a value under two rules":      {at(rules.InconsistentResult, "a", "units", ""), at(rules.PerpetualDiff, "a", "units[*]", ""), 1},
		"a plan under two rules":       {at(rules.InvalidPlan, "a", "time", ""), at(rules.InconsistentPlan, "a", "time", ""), 1},
		"a modifier in two types":      {at(rules.InconsistentPlan, "a", "keepers", ""), at(rules.InconsistentPlan, "b", "keepers", ""), 1},
		"a decoder in two types":       {live(at(rules.UnknownValue, "a", "x", "")), live(at(rules.UnknownValue, "b", "x", "")), 1},
		"the validators of two types":  {at(rules.UnknownValue, "a", "x", ""), at(rules.UnknownValue, "b", "x", ""), 2},
		"a panic in two types":         {at(rules.Crash, "a", "x", "f"), at(rules.Crash, "b", "y", "f"), 1},
		"an import that replaces":      {replacing("x"), replacing("y"), 1},
		"two values":                   {at(rules.PerpetualDiff, "a", "x", ""), at(rules.PerpetualDiff, "a", "y", ""), 2},
		"the Reads of two types":       {at(rules.PerpetualDiff, "a", "x", ""), at(rules.PerpetualDiff, "b", "x", ""), 2},
		"a panic and a value":          {at(rules.Crash, "a", "x", ""), at(rules.PerpetualDiff, "a", "x", ""), 2},
		"a failed import, and a value": {at(rules.ImportMismatch, "a", "", ""), at(rules.PerpetualDiff, "a", "x", ""), 2},
	} {
		if got := output.ByCause(finding.Report{Findings: []finding.Finding{c.a, c.b}}).Findings; len(got) != c.want || len(finding.Flatten(got)) != 2 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestLogIsNeverSilentForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		p := output.NewProgress(&log, false)
		p.Resume()
		p.Update(finding.Progress{Subject: thing, Done: 1, Total: 9})
		time.Sleep(20 * time.Second)
		p.Update(finding.Progress{Subject: thing, Live: true, Total: 2})
		time.Sleep(20 * time.Second)
		p.Update(finding.Progress{Subject: thing, Live: true, Done: 1, Total: 2, Findings: 1, Coverage: &finding.Coverage{Paths: 4, Reached: 3, Trials: 7}})
		p.Pause()
		time.Sleep(time.Minute)
		want := "[15s] Offline 1/9, 0 findings so far\n[30s] Live 1/2 toy_it: running\n[40s] Live 1/2 toy_it: 3 of 4 paths in 7 lifecycles, 1 finding so far\n"
		if log.String() != want {
			t.Errorf("got\n%s", &log)
		}
	})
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
		if got := document.Findings[2][field]; got != want {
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
