// Package sarif writes a check's report as SARIF. It stands apart from package output so that a test
// which imports plumbtest does not link a SARIF library.
package sarif

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

// Write writes the report as SARIF 2.1.0. A result's location is its reproducer, and what was not
// covered or not destroyed is a notification.
func Write(w io.Writer, report finding.Report, version string, complete bool) error {
	report = output.ByCause(report)
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("plumb").WithVersion(version)))
	for _, rule := range rules.All {
		run.AddRule(string(rule.Name)).WithDescription(rule.Advice.Title).WithHelp(sarif.NewMultiformatMessageString().WithText(rule.Advice.Explanation()))
	}
	for i, f := range slices.Concat(report.Findings, report.Accepted) {
		text := f.Place() + ": " + f.Summary
		for _, also := range f.Also {
			text += "\nWith the same cause: " + also.String()
		}
		if f.Framework || len(f.Libraries) > 0 {
			text += "\n" + rules.AdviceFor(f).Explanation(f.Libraries...)
		}
		location := sarif.NewLocation().AddLogicalLocation(sarif.NewLogicalLocation().WithFullyQualifiedName(f.Place()))
		if f.Reproducer != "" {
			location.WithPhysicalLocation(sarif.NewPhysicalLocation().
				WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri(filepath.Join(f.Reproducer, "main.tf")))).
				WithRegion(sarif.NewRegion().WithStartLine(1)))
		}
		result := run.CreateResultForRule(string(f.Rule)).WithLevel("error").WithMessage(message(text)).AddLocation(location).
			WithPartialFingerprints(map[string]string{"plumb/v1": fingerprint(f)})
		if i >= len(report.Findings) {
			result.AddSuppression(sarif.NewSuppression().WithKind("external"))
		}
	}
	notes := slices.Clone(report.Warnings)
	for _, c := range report.Coverage {
		if c.Uncovered != "" {
			notes = append(notes, c.String()+" is not covered: "+c.Uncovered)
		}
	}
	for _, left := range report.Leftovers {
		notes = append(notes, left.Type+" "+left.ID+" was not destroyed: "+left.Reason)
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(complete)
	for _, note := range notes {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel("warning").WithMessage(message(note)))
	}
	return sarif.NewReport().AddRun(run.AddInvocation(invocation)).PrettyWrite(w)
}

// message escapes what SARIF would take as the text of a link.
func message(text string) *sarif.Message {
	return sarif.NewTextMessage(strings.ReplaceAll(text, "](", `\](`))
}

func uri(path string) string {
	location := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		location.Scheme, location.Path = "file", "/"+strings.TrimPrefix(location.Path, "/")
	}
	return location.String()
}

// fingerprint is the same for a fault in every run. The path of a live crash is not.
func fingerprint(f finding.Finding) string {
	if f.Live && f.Site != "" {
		f.Path = f.Site
	}
	return f.Key.String()
}
