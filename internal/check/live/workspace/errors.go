package workspace

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// TrialFile is the name of a configuration that the check wrote, whose lines mean nothing to the user.
const TrialFile = "trial.tf"

// Place spells where a range starts.
func Place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

// Describe returns the errors, each on a new line.
func Describe(diags hcl.Diagnostics) string {
	var lines []string
	for _, d := range diags {
		if d.Severity != hcl.DiagError {
			continue
		}
		line := strings.TrimSuffix(d.Summary+": "+strings.TrimSpace(d.Detail), ": ")
		if d.Subject != nil && d.Subject.Filename != TrialFile {
			line = Place(*d.Subject) + ": " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// IsProviderFault reports whether the engine blames the provider, and not the configuration.
func IsProviderFault(d *hcl.Diagnostic) bool {
	return strings.HasPrefix(d.Summary, "Provider produced") || d.Summary == "Plugin did not respond" || d.Summary == Unanswered
}
