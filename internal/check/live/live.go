// Package live is the half of the checker that creates real objects. See docs/checker-live.md.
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
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
)

// CheckBudget returns the error that Run would for a budget.
func CheckBudget(budget string) error {
	_, err := parseBudget(budget)
	return err
}

// Run checks the job's resource types and ephemeral resource types that have an example, one after
// another. The report counts even with an error: it lists what could not be destroyed.
func Run(ctx context.Context, j job.Job) (finding.Report, error) {
	var report finding.Report
	limit, err := parseBudget(j.Budget)
	if err != nil {
		return report, err
	}
	examples, err := load(j, &report)
	if err != nil {
		return report, err
	}
	var failures []error
	start, covered := time.Now(), false
	for i, subject := range slices.SortedFunc(maps.Keys(examples), finding.Subject.Compare) {
		c := newTypeCheck(j, subject, moveTargets(j, subject, report.Findings))
		for _, e := range examples[subject] {
			if ctx.Err() == nil {
				err = errors.Join(err, c.check(ctx, e, limit.share(time.Since(start), len(examples)-i, len(examples[subject]))))
			}
		}
		report.Merge(c.result(ctx))
		covered = covered || c.coverage.Uncovered == "" || len(c.report.Findings) > 0
		j.Progress(finding.Progress{Subject: c.coverage.Subject, Done: i + 1, Total: len(examples), Findings: len(report.Findings)})
		if errors.Is(err, example.ErrUnconfigured) {
			return report, err
		}
		failures, err = append(failures, err), nil
	}
	if ctx.Err() != nil {
		return report, context.Cause(ctx)
	}
	if err = errors.Join(failures...); err == nil && !covered {
		err = uncovered(report)
	}
	return report, err
}

// moveTargets returns the types to move a subject's object to. One whose fault is known would show it again for most sources.
func moveTargets(j job.Job, subject finding.Subject, found []finding.Finding) []string {
	if subject.Kind != finding.Resource || !client.MovesState(j.Schema) {
		return nil
	}
	return slices.DeleteFunc(j.Schema.ResourceNames(), func(name string) bool {
		return name == subject.Type || slices.ContainsFunc(found, func(f finding.Finding) bool { return f.MovedFrom != "" && f.Type == name })
	})
}

// load reads every example before anything is created.
func load(j job.Job, report *finding.Report) (map[finding.Subject][]*example.Example, error) {
	all := map[finding.Subject][]*example.Example{}
	var broken []error
	for _, subject := range j.Subjects {
		examples, err := example.Load(j, subject)
		if reason, ok := errors.AsType[example.Unusable](err); ok {
			report.Coverage = append(report.Coverage, finding.Coverage{Subject: subject, Live: true, Uncovered: string(reason)})
		} else if err != nil {
			broken = append(broken, brokenExample(subject, err))
		} else {
			all[subject] = examples
		}
	}
	if len(all)+len(broken) == 0 {
		return nil, uncovered(*report)
	}
	return all, errors.Join(broken...)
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
	reached  map[string]bool
	moveTo   []string
}

func newTypeCheck(j job.Job, subject finding.Subject, moveTo []string) *typeCheck {
	return &typeCheck{job: j, moveTo: moveTo, reached: map[string]bool{}, coverage: finding.Coverage{Subject: subject, Live: true, Paths: countPaths(values.Root(j.Object(subject)))}}
}

func countPaths(s values.Shape) (n int) {
	for _, key := range settable(s) {
		n += 1 + countPaths(s.Child(key))
	}
	return n
}

// settable returns the parts of a place that are varied. SDKv2 calls every id optional, and
// timeouts change nothing but how long a call may take.
func settable(s values.Shape) []string {
	return slices.DeleteFunc(s.Keys(), func(key string) bool {
		return s.Field == nil && (key == "timeouts" || key == "id" && s.Child(key).Field.Computed)
	})
}

// check explores one example, and destroys what it made. It returns an error if the example is broken.
func (c *typeCheck) check(ctx context.Context, e *example.Example, limit budget) error {
	stage, err := e.Set(ctx)
	defer func() { c.report.Leftovers = append(c.report.Leftovers, stage.Strike(ctx)...) }()
	if err == nil {
		lab := trial.New(ctx, c.job, stage)
		defer lab.Close()
		err = newExplorer(c, lab, limit).explore(ctx)
		c.report.Leftovers = append(c.report.Leftovers, lab.Leftovers...)
	}
	if err == nil || ctx.Err() != nil {
		return nil
	}
	if e.MadeUp && !errors.Is(err, example.ErrUnconfigured) {
		err = example.Unusable("with a made-up string for each ephemeral value in its example: " + err.Error())
	}
	c.coverage.Uncovered = cmp.Or(c.coverage.Uncovered, err.Error())
	if _, sound := errors.AsType[example.Unusable](err); sound {
		return nil
	}
	if errors.Is(err, example.ErrUnconfigured) {
		return err
	}
	return brokenExample(e.Subject, err)
}

func (c *typeCheck) result(ctx context.Context) finding.Report {
	if ctx.Err() != nil {
		c.coverage.Uncovered = "the check was interrupted"
	}
	c.coverage.Reached = len(c.reached)
	c.report.Coverage = []finding.Coverage{c.coverage}
	return c.report
}
