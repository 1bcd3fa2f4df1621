package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
)

// concealer takes out of a result the secrets of the examples, and what would make one seed give many reports:
// the run's marker and its temporary directory. A leftover keeps the marker, by which it can be found.
type concealer struct {
	job     job.Job
	markers *naming.Markers
}

func (c concealer) steady(text string) string {
	if c.job.Scratch != "" {
		text = strings.ReplaceAll(text, filepath.ToSlash(c.job.Scratch), ".")
	}
	return c.markers.Hide(text)
}

func (c concealer) text(text string) string { return c.job.Secrets.Hide(c.steady(text)) }

func (c concealer) report(report *finding.Report) {
	hide, found := c.text, c.job.Secrets
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Summary, f.Detail, f.Steps = hide(f.Summary), hide(f.Detail), slices.Clone(f.Steps)
		for j, step := range f.Steps {
			f.Steps[j].Note, f.Steps[j].Config = hide(step.Note), c.steady(step.Config)
		}
		found.Conceal(f.Steps)
	}
	for i, covered := range report.Coverage {
		report.Coverage[i].Uncovered = hide(covered.Uncovered)
		for j, u := range covered.Unreached {
			covered.Unreached[j].Reason = hide(u.Reason)
		}
	}
	for i, warning := range report.Warnings {
		report.Warnings[i] = hide(warning)
	}
	for i, left := range report.Leftovers {
		report.Leftovers[i].ID, report.Leftovers[i].Reason = found.Hide(left.ID), found.Hide(left.Reason)
	}
}

func (c concealer) error(err error) error {
	if err == nil {
		return nil
	}
	return reworded{err, c.text(err.Error())}
}

// reworded is an error in other words.
type reworded struct {
	cause error
	text  string
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }
