// Package rules decides what is a fault of a provider. Each rule is one file, and one line in [All].
//
// The test harness and the checker both describe each command that they run as a [Pass], and give it to
// [Run]. CONTRIBUTING.md shows how to add a rule.
package rules

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

// Rule is one kind of fault, and the code that finds it.
type Rule struct {
	Name   finding.Rule
	Advice finding.Advice
	// Run reports what it finds in a pass. It is called for every event, so it looks at Event first.
	Run func(*Pass)
}

// All is every rule.
var All = []*Rule{
	UnknownValue,
	NullElement,
	Crash,
	InvalidPlan,
	InconsistentPlan,
	InconsistentResult,
	UnknownAfterApply,
	PerpetualDiff,
	ImportMismatch,
	DriftNotDetected,
	GoneNotDetected,
	LostOnFailure,
	NotDeleted,
	ProviderBug,
	WriteOnlyLeak,
	InvalidIdentity,
	IdentityImport,
	InvalidMove,
	InvalidEphemeral,
	ImpureFunction,
	InvalidReturn,
}

// Named returns the rule with a name, or nil.
func Named(name finding.Rule) *Rule {
	if i := slices.IndexFunc(All, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// AdviceFor returns what explains a finding of the checker.
func AdviceFor(f finding.Finding) finding.Advice {
	if f.Framework {
		return FrameworkDefect
	}
	return Named(f.Rule).Advice
}

// Run returns what the rules find in a pass. Those that are named in disabled do not run.
func Run(p *Pass, disabled ...finding.Rule) (found []Finding) {
	for _, rule := range All {
		if !slices.Contains(disabled, rule.Name) {
			found = append(found, rule.Check(p)...)
		}
	}
	return found
}

// Check returns what one rule finds in a pass.
func (r *Rule) Check(p *Pass) []Finding {
	p.running, p.findings = r.Name, nil
	r.Run(p)
	return p.findings
}
