package check

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

func TestEntryAcceptsOnlyItsOwnFault(t *testing.T) {
	at := func(rule finding.Rule, path, site string) finding.Finding {
		return finding.Finding{Key: finding.Key{Rule: rule, Path: path, Site: site}, Origin: finding.Origin{Live: true}}
	}
	var entries []entry
	for _, f := range []finding.Finding{at("perpetual-diff", "rule", ""), at("crash", "a", "")} {
		entries = append(entries, entry{Key: f.Key, Origin: f.Origin})
	}
	report := accept(finding.Report{Findings: []finding.Finding{
		at("perpetual-diff", "rule[*].port", ""), at("perpetual-diff", "rules", ""), at("crash", "b", "x.B"), at("crash", "c", "x.C"),
	}}, entries)
	if left := report.Findings; len(left) != 2 || left[0].Path != "rules" || left[1].Path != "c" {
		t.Errorf("not accepted: %v", left)
	}
}
