package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/engine/render"
)

// Diagnostic is an error or a warning.
type Diagnostic struct {
	Warning         bool
	Summary, Detail string
	Address         string // of the instance that it is about, if any
	File            string // empty if it has no place
	Line            int
	Cause           client.Cause // a CLI tells none
}

// IsCrash reports whether a provider on the engine panicked or ended.
func (d Diagnostic) IsCrash() bool { return d.Cause == client.Crashed }

// Diagnostics is all that a command reported.
type Diagnostics []Diagnostic

// FromHCL converts the engine's diagnostics.
func FromHCL(diags hcl.Diagnostics) (converted Diagnostics) {
	for _, r := range render.Reports(diags, nil) {
		d := Diagnostic{Warning: r.Severity == hcl.DiagWarning, Summary: r.Summary, Detail: r.Detail, Address: r.Address}
		d.Cause = providers.CauseOf(r.Diagnostic)
		if r.Range != nil {
			d.File, d.Line = r.Range.Filename, r.Range.Start.Line
		}
		converted = append(converted, d)
	}
	return converted
}

func failure(summary string, err error) Diagnostics {
	return Diagnostics{{Summary: summary, Detail: err.Error()}}
}

// Errors returns those that are not warnings.
func (ds Diagnostics) Errors() Diagnostics {
	return slices.DeleteFunc(slices.Clone(ds), func(d Diagnostic) bool { return d.Warning })
}

// Warnings returns the warnings, each once, though a plan and its apply may both give it.
func (ds Diagnostics) Warnings() (warnings Diagnostics) {
	seen := map[Diagnostic]bool{}
	for _, d := range ds {
		if d.Warning && !seen[d] {
			warnings, seen[d] = append(warnings, d), true
		}
	}
	return warnings
}

// Failed reports whether any is an error.
func (ds Diagnostics) Failed() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return !d.Warning })
}

// Mention reports whether the text is in a summary or a detail, however its lines are broken.
func (ds Diagnostics) Mention(text string) bool {
	flat := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return strings.Contains(flat(d.Summary+": "+d.Detail), flat(text)) })
}

// Describe spells the diagnostics, with the places of those that are in one of the files.
func (ds Diagnostics) Describe(files map[string]*hcl.File) string {
	var text strings.Builder
	for _, d := range ds {
		label := "Error"
		if d.Warning {
			label = "Warning"
		}
		fmt.Fprintf(&text, "\n%s: %s\n", label, d.Summary)
		if d.Address != "" {
			fmt.Fprintf(&text, "  with %s\n", d.Address)
		}
		if file := files[d.File]; file != nil {
			fmt.Fprintf(&text, "  on %s line %d%s\n", d.File, d.Line, lineStart(file.Bytes, d.Line))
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
