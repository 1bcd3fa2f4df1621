package generate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/crash"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Severity is the sort of a problem. The graver are the greater, and zero stands for no problem.
type Severity uint8

// The severities.
const (
	Refused     Severity = iota + 1 // any error that may be deliberate
	Unconverted                     // a null or an unknown that the provider's Go type cannot hold
	Crashed
	Hung
	Stopped // there is no answer, through no known fault of the provider
)

// Problem is one error that a configuration met.
type Problem struct {
	Severity        Severity
	Summary, Detail string
	Path            values.Path  // as far as it is known; providers cut it short at a set
	Culprit         values.Path  // the place at fault, if the caller has found it by trial
	Crash           crash.Report // if it is one
}

// Problems is the errors of one trial, the gravest first.
type Problems []Problem

const maxProblems, maxTextLength = 500, 8 << 10

// ProblemsOf returns the errors among a provider's diagnostics, in an order that is the same in each run.
func ProblemsOf(diags client.Diagnostics) Problems {
	var all Problems
	for _, d := range diags {
		if !d.Warning {
			all = append(all, problemOf(d))
		}
	}
	// SDKv2 reports in the order of a Go map.
	slices.SortFunc(all, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), slices.Compare(a.Path, b.Path), strings.Compare(a.Summary, b.Summary), strings.Compare(a.Detail, b.Detail))
	})
	all = slices.CompactFunc(all, Problem.Same)
	return all[:min(len(all), maxProblems)]
}

func problemOf(d client.Diagnostic) Problem {
	p := Problem{Severity: Refused, Summary: phrases.Clip(d.Summary, maxTextLength), Detail: phrases.Clip(d.Detail, maxTextLength)}
	if d.Cause == client.Crashed || crash.IsRecovered(p.Text()) {
		report := crash.Parse(p.Text())
		return Problem{Severity: Crashed, Summary: report.Cause, Detail: report.Trace(), Crash: report}
	}
	for _, step := range d.Path {
		p.Path = append(p.Path, ctyvalue.Text(schema.StepKey(step)))
	}
	if slices.ContainsFunc(phrases.FrameworkConversion, p.Mentions) || p.Mentions("value ") && phrases.CtyConversion.MatchString(p.Text()) {
		p.Severity = Unconverted
	}
	return p
}

// Text returns the summary and the detail.
func (p Problem) Text() string { return strings.TrimSpace(p.Summary + "\n\n" + p.Detail) }

// Mentions reports whether the text has some words, which are given in lower case.
func (p Problem) Mentions(words string) bool {
	return strings.Contains(strings.ToLower(p.Text()), words)
}

// Same reports whether two trials met the same error. A panic may quote a value, so its trace decides.
func (p Problem) Same(other Problem) bool {
	if p.Severity == Crashed && p.Detail != "" {
		return other.Severity == Crashed && p.Detail == other.Detail
	}
	return p.Summary == other.Summary && p.Detail == other.Detail && p.Path.Equal(other.Path)
}

// Has reports whether a problem is among them.
func (ps Problems) Has(p Problem) bool { return slices.ContainsFunc(ps, p.Same) }

// Worst returns the severity of the gravest, or zero.
func (ps Problems) Worst() Severity {
	if len(ps) == 0 {
		return 0
	}
	return ps[0].Severity
}
