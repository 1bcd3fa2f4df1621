package trial

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/crash"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

// losingRules are those whose every fault loses an object or a secret.
var losingRules = []finding.Rule{rules.LostOnFailure.Name, rules.NotDeleted.Name, rules.InvalidMove.Name, rules.WriteOnlyLeak.Name}

// rank says what a user must write to meet a finding, and what it costs them. first is the scenario that
// showed the fault, and shrunk is its reproducer.
func (r *Runner) rank(found finding.Finding, f Fault, first, shrunk Scenario) finding.Finding {
	found.Trigger, found.LosesData = finding.ByEdit, f.Replaces || slices.Contains(losingRules, f.Rule)
	switch field := r.root.Object.Field(f.Path); {
	case f.Rule == rules.Crash.Name:
		found.Cause, found.Site = f.Cause, crash.Parse(f.Detail).Function()
	case f.Cause == rules.ComputedValues:
		found.Site = f.Cause // which of them differs first depends on the edit, and may depend on the clock
	case f.Unread != "":
		found.Cause = "the Read of " + r.Type + " leaves out arguments"
	case f.Rule == rules.InconsistentResult.Name && field != nil && field.IsReadOnly():
		found.Cause = "the plan of " + r.Type + " promises computed values"
	}
	isExample := len(first.Stages) == 1 && first.Stages[0].Late == nil && first.Stages[0].Config.Equal(r.Config) && f.target == ""
	// An attribute that Read leaves out does not keep an example from working, and the API may not return it.
	isUnread := f.Unread != "" || f.Rule == rules.ImportMismatch.Name && f.Severity == rules.Tolerated
	if isExample && !isUnread {
		found.Trigger = finding.ByExample
		return found
	}
	var written []string
	for _, place := range r.Config.All() {
		written = append(written, naming.Text(place))
	}
	for _, stage := range shrunk.Stages {
		for path, place := range stage.Config.All() {
			text := naming.Text(place)
			isFocus := rules.Overlap(stage.Config.Pattern(path), shrunk.Focus)
			switch {
			case !place.IsScalar() || place.Type == cty.Bool || text != "" && slices.Contains(written, text):
			case isFocus && shrunk.Invented && text == strings.ToUpper(text) && text != strings.ToLower(text),
				text != "" && slices.ContainsFunc(written, func(other string) bool { return strings.EqualFold(text, other) }):
				// An API that ignores letter case does so for all its types, and one helper mends them all.
				found.Trigger = finding.ByInvented
				if found.Cause == "" {
					found.Cause, found.Detail = "letter case", found.Detail+"\nIt shows with a value in another letter case."
				}
			case isFocus && (shrunk.Hostile || shrunk.Zero || shrunk.Invented):
				found.Trigger = finding.ByInvented
			}
		}
	}
	// A replacement is no likelier than the value that brings it about.
	found.LosesData = found.LosesData && (found.Trigger != finding.ByInvented || !f.Replaces)
	return found
}
