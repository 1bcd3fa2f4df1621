package check

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/secrets"
)

// conceal takes out of a result the secrets of the examples, and the run's marker, which would make one
// seed give many reports. A leftover keeps the marker, by which it can be found.
func conceal(report *finding.Report, err error, found *secrets.Set, markers *naming.Markers) error {
	hide := func(text string) string { return found.Hide(markers.Hide(text)) }
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Summary, f.Detail, f.Steps = hide(f.Summary), hide(f.Detail), slices.Clone(f.Steps)
		for j, step := range f.Steps {
			f.Steps[j].Note, f.Steps[j].Config = hide(step.Note), markers.Hide(step.Config)
		}
		found.Conceal(f.Steps)
	}
	for i, c := range report.Coverage {
		report.Coverage[i].Uncovered = hide(c.Uncovered)
		for j, u := range c.Unreached {
			c.Unreached[j].Reason = hide(u.Reason)
		}
	}
	for i, warning := range report.Warnings {
		report.Warnings[i] = hide(warning)
	}
	for i, left := range report.Leftovers {
		report.Leftovers[i].ID, report.Leftovers[i].Reason = found.Hide(left.ID), found.Hide(left.Reason)
	}
	if err == nil {
		return nil
	}
	return reworded{err, hide(err.Error())}
}

// reworded is an error in other words.
type reworded struct {
	cause error
	text  string
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }
