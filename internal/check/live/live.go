// Package live is the half of the checker that creates real objects. See docs/reference/checker-live.md.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// Check is a live check whose examples have been read, and that has created nothing yet.
type Check struct {
	job      job.Job
	limit    budget
	examples map[finding.Subject][]*example.Example
	report   finding.Report
}

// Prepare finds the mistakes that show without creating anything.
func Prepare(j job.Job) (*Check, error) {
	limit, err := parseBudget(j.Budget)
	if err != nil {
		return nil, err
	}
	c := &Check{job: j, limit: limit, examples: map[finding.Subject][]*example.Example{}}
	var broken []error
	for _, subject := range j.Subjects {
		examples, err := example.Load(j, subject)
		if reason, ok := errors.AsType[example.Unusable](err); ok {
			c.report.Coverage = append(c.report.Coverage, finding.Coverage{Subject: subject, Live: true, Uncovered: string(reason)})
		} else if err != nil {
			broken = append(broken, brokenExample(subject, err))
		} else {
			c.examples[subject] = examples
		}
	}
	if len(c.examples)+len(broken) == 0 {
		return nil, uncovered(c.report)
	}
	return c, errors.Join(broken...)
}

// Run checks the types one after another. The report counts even with an error: it lists what could not be
// destroyed. The names of all that it creates have one of the markers in them.
func (l *Check) Run(ctx context.Context, markers *naming.Markers) (finding.Report, error) {
	j, limit, examples, report := l.job, l.limit, l.examples, l.report
	run := ledger.NewRun(j, markers)
	var checks []*typeCheck
	var errs []error
	start := time.Now()
	for i, subject := range slices.SortedFunc(maps.Keys(examples), finding.Subject.Compare) {
		c := newTypeCheck(j, subject, moveTargets(j, subject, report.Findings))
		for _, e := range examples[subject] {
			if ctx.Err() == nil && !c.leavesObjects {
				errs = append(errs, c.check(ctx, run, e, limit.share(time.Since(start), len(examples)-i, len(examples[subject]))))
			}
		}
		report.Merge(c.result(ctx))
		checks = append(checks, c)
		j.Progress(finding.Progress{Subject: c.coverage.Subject, Done: i + 1, Total: len(examples), Findings: len(report.Findings)})
		if errors.Is(errors.Join(errs...), example.ErrUnconfigured) {
			break
		}
	}
	report.Leftovers = append(report.Leftovers, undeletedDependencies(checks)...)
	if ctx.Err() != nil {
		return report, context.Cause(ctx)
	}
	err := errors.Join(slices.DeleteFunc(errs, func(err error) bool {
		f, failed := errors.AsType[failure](err)
		return failed && slices.ContainsFunc(report.Findings, f.followsFrom)
	})...)
	if err == nil && !slices.ContainsFunc(checks, func(c *typeCheck) bool { return c.coverage.Uncovered == "" || len(c.report.Findings) > 0 }) {
		err = uncovered(report)
	}
	return report, err
}

// failure is a type that has an example, and that the provider or its API kept from being checked.
// Unlike one without an example, it must not pass in CI.
type failure struct {
	example   *example.Example
	reason    string
	mayFollow bool // from a fault of the type, or of one that it needs; that finding then fails the check
}

func (f failure) Error() string { return fmt.Sprintf("%s: %s", f.example.Subject, f.reason) }

func (f failure) followsFrom(found finding.Finding) bool {
	return f.mayFollow && (found.Subject == f.example.Subject || f.example.Needs(found.Type))
}

// undeletedDependencies returns what examples depended on, of types whose Delete has been seen to leave objects.
func undeletedDependencies(checks []*typeCheck) (left []finding.Leftover) {
	for _, c := range checks {
		for _, object := range c.dependencies {
			if slices.ContainsFunc(checks, func(own *typeCheck) bool { return own.leavesObjects && own.coverage.Type == object.Type }) {
				object.Reason = "the example of " + c.coverage.String() + " needed it, and its type's Delete leaves objects"
				left = append(left, object)
			}
		}
	}
	return left
}

// moveTargets returns the types to move a subject's object to. One whose fault is known would show it again for most sources.
func moveTargets(j job.Job, subject finding.Subject, found []finding.Finding) []string {
	if subject.Kind != finding.Resource || !j.Schema.MovesState {
		return nil
	}
	return slices.DeleteFunc(j.Schema.ResourceNames(), func(name string) bool {
		return name == subject.Type || slices.ContainsFunc(found, func(f finding.Finding) bool { return f.MovedFrom != "" && f.Type == name })
	})
}

func brokenExample(subject finding.Subject, err error) error {
	return fmt.Errorf("the example of %s is broken: %w", subject, err)
}

func uncovered(report finding.Report) error {
	if len(report.Coverage) == 0 {
		return errors.New("-live checks resource types, ephemeral resource types and functions, and none is selected")
	}
	first := report.Coverage[0]
	return fmt.Errorf("-live could check no resource type. For %s, %s", first.Subject, first.Uncovered)
}

// typeCheck gathers what the examples of one type show.
type typeCheck struct {
	job      job.Job
	report   finding.Report
	coverage finding.Coverage
	faults   []trial.Fault // those that have been reported, or that did not show again
	reach    reach
	moveTo   []string

	dependencies  []finding.Leftover // all that were created
	leavesObjects bool
}

func newTypeCheck(j job.Job, subject finding.Subject, moveTo []string) *typeCheck {
	return &typeCheck{job: j, moveTo: moveTo, reach: newReach(values.Root(j.Object(subject))), coverage: finding.Coverage{Subject: subject, Live: true}}
}

// check explores one example, and destroys what it made. It returns an error if the example is broken or fails.
func (c *typeCheck) check(ctx context.Context, run *ledger.Run, e *example.Example, limit budget) error {
	fixture, err := e.SetUp(ctx, run)
	c.dependencies = append(c.dependencies, fixture.Objects()...)
	defer func() { c.report.Leftovers = append(c.report.Leftovers, fixture.TearDown(ctx)...) }()
	if err == nil {
		lab := trial.New(ctx, c.job, fixture)
		err = newExplorer(c, lab, limit).explore(ctx)
		lab.Close()
		c.report.Leftovers = append(c.report.Leftovers, lab.Leftovers...)
		c.report.Warnings = append(c.report.Warnings, lab.Warnings...)
		c.leavesObjects = lab.LeavesObjects()
	}
	if err == nil || ctx.Err() != nil {
		return nil
	}
	f, failed := errors.AsType[failure](err)
	if !failed {
		f.reason, f.mayFollow = err.Error(), errors.Is(err, example.ErrDependency)
	}
	_, sound := errors.AsType[example.Unusable](err)
	if e.HasStandIn() && !sound && !errors.Is(err, example.ErrUnconfigured) && len(c.reach.reached) == 0 {
		f.reason, sound = "with a made-up string for each ephemeral value in its example: "+f.reason, true
	}
	f.example, c.coverage.Uncovered = e, cmp.Or(c.coverage.Uncovered, f.reason)
	switch {
	case sound:
		return nil
	case failed || f.mayFollow:
		return f
	case errors.Is(err, example.ErrUnconfigured):
		return err
	}
	return brokenExample(e.Subject, err)
}

func (c *typeCheck) result(ctx context.Context) finding.Report {
	if ctx.Err() != nil {
		c.coverage.Uncovered = "the check was interrupted"
	}
	c.reach.count(&c.coverage)
	c.report.Coverage = []finding.Coverage{c.coverage}
	return c.report
}
