package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// failure returns the trace of a command that could not be run.
func failure(summary string, err error) workspace.Trace {
	return workspace.Trace{Diagnostics: problem.Error(summary, nil, "%s", err)}
}

// Only returns the errors, or the warnings.
func Only(severity hcl.DiagnosticSeverity, diags hcl.Diagnostics) hcl.Diagnostics {
	return slices.DeleteFunc(slices.Clone(diags), func(d *hcl.Diagnostic) bool { return d.Severity != severity })
}

// DescribeErrors is [Describe] without the warnings.
func DescribeErrors(diags hcl.Diagnostics, files map[string]*hcl.File) string {
	return Describe(Only(hcl.DiagError, diags), files)
}

var labels = map[hcl.DiagnosticSeverity]string{hcl.DiagError: "Error", hcl.DiagWarning: "Warning"}

// Describe spells each diagnostic once, though a plan and its apply may both give it. It adds the place of one that is in the files.
func Describe(diags hcl.Diagnostics, files map[string]*hcl.File) string {
	var distinct problem.List
	distinct.Add(diags)
	var text strings.Builder
	for _, d := range distinct.Sorted() {
		fmt.Fprintf(&text, "\n%s: %s\n", labels[d.Severity], d.Summary)
		if address := problem.AddressOf(d); address != "" {
			fmt.Fprintf(&text, "  with %s\n", address)
		}
		if at := d.Subject; at != nil && files[at.Filename] != nil {
			fmt.Fprintf(&text, "  on %s line %d%s\n", at.Filename, at.Start.Line, lineStart(files[at.Filename].Bytes, at.Start.Line))
		}
		for line := range strings.Lines(strings.TrimSpace(d.Detail) + "\n") {
			text.WriteString("  " + line)
		}
	}
	return strings.TrimRight(text.String(), " \n")
}

// lineStart quotes what a line declares, and not its value, which may be a secret.
func lineStart(source []byte, number int) string {
	lines := strings.Split(string(source), "\n")
	if number < 1 || number > len(lines) {
		return ""
	}
	line := strings.TrimSpace(lines[number-1])
	if end := strings.IndexAny(line, "={"); end > 0 && line[0] != '"' {
		return ": " + line[:end+1] + " …"
	}
	return ""
}
