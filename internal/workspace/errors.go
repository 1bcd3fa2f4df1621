package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/providers"
)

// TrialFile is the name of a configuration that Plumb wrote, whose lines mean nothing to the user.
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
	cause := providers.CauseOf(d)
	return cause.IsBreach() || cause == client.Crashed || cause == client.TimedOut
}

// HasCause reports whether one of the engine's diagnostics has this cause.
func HasCause(diags hcl.Diagnostics, cause client.Cause) bool {
	return slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return providers.CauseOf(d) == cause })
}
