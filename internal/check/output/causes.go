package output

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

// ByCause returns a report as it is shown, with one finding for each cause.
func ByCause(report finding.Report) finding.Report {
	report.Findings, report.Accepted = byCause(slices.Clone(report.Findings)), byCause(slices.Clone(report.Accepted))
	return report
}

// byCause returns one finding for each cause, the most urgent first. Each has the others of its cause in Also.
func byCause(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		// Of two at one place, the rule that comes first sees the fault earlier in a lifecycle, and so nearer its cause.
		order := func(f finding.Finding) int { return slices.Index(rules.All, rules.Named(f.Rule)) }
		return cmp.Or(cmp.Compare(a.Rank(), b.Rank()), a.Subject.Compare(b.Subject), cmp.Compare(a.Path, b.Path), cmp.Compare(order(a), order(b)))
	})
	causes := findings[:0:0]
	for _, f := range findings {
		at := slices.IndexFunc(causes, func(first finding.Finding) bool {
			return slices.ContainsFunc(finding.Flatten([]finding.Finding{first}), func(other finding.Finding) bool { return haveOneCause(f, other) })
		})
		if at < 0 {
			causes = append(causes, f)
		} else {
			causes[at].Also = append(causes[at].Also, f)
		}
	}
	return causes
}

// valueRules each see that the provider stores another value than was configured: after the apply, at the next
// plan, after an import, or after a change elsewhere. One attribute that is handled wrongly mostly shows under several.
var valueRules = []finding.Rule{rules.InconsistentResult.Name, rules.PerpetualDiff.Name, rules.ImportMismatch.Name, rules.DriftNotDetected.Name}

// planRules each see that a plan does not allow for a value that is unknown.
var planRules = []finding.Rule{rules.InvalidPlan.Name, rules.InconsistentPlan.Name}

func haveOneCause(a, b finding.Finding) bool {
	both := func(family []finding.Rule) bool {
		return slices.Contains(family, a.Rule) && slices.Contains(family, b.Rule)
	}
	switch {
	case a.Cause != "" && a.Cause == b.Cause:
		return a.Rule == b.Rule || both(valueRules)
	case a.Path == "" || b.Path == "":
		return false
	case a.Subject == b.Subject && a.LosesData && b.LosesData && both([]finding.Rule{rules.ImportMismatch.Name}):
		return true // the import does not give what is needed to keep the object, whichever argument shows it
	case a.Subject == b.Subject:
		return (both(valueRules) || both(planRules)) && rules.Overlap(a.Path, b.Path)
	}
	// Types mostly share their plan modifiers, while each has a Read of its own.
	inPlan := both(planRules) || a.Live && b.Live && both([]finding.Rule{rules.UnknownValue.Name})
	return inPlan && a.Path == b.Path && a.Summary == b.Summary
}
