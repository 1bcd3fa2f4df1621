// Package live is the half of the checker that creates real objects. See docs/reference/checker-live.md.
package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/client"
)

// Check is a live check whose examples have been read, and that has created nothing yet.
type Check struct {
	// Notes tell what the check starts from, and which examples it cannot use.
	Notes []string

	limit   budget
	run     *ledger.Run
	catalog *example.Catalog
	types   []*typeCheck
}

// Prepare finds the mistakes that show without configuring the provider. The names of all that the check
// creates will have one of the markers in them.
func Prepare(ctx context.Context, j job.Job, markers *naming.Markers) (*Check, error) {
	limit, err := parseBudget(j.Budget)
	if err != nil {
		return nil, err
	}
	if len(j.Subjects) == 0 {
		return nil, errors.New("-live checks resource types, ephemeral resource types and functions, and none is selected")
	}
	c := &Check{limit: limit, run: ledger.NewRun(j, markers)}
	c.catalog, err = example.NewCatalog(j)
	if err != nil {
		return nil, err
	}
	validator := c.run.NewLedger().NewGuard(ctx, client.StartOptions{}, cty.NilVal)
	defer validator.Close()
	origins := map[source.Origin]int{}
	var unusable []string
	for _, subject := range j.Subjects {
		t := newTypeCheck(j, subject)
		c.types = append(c.types, t)
		first := t.survey(ctx, c.catalog, validator)
		if first != nil {
			origins[first.Origin]++
		}
		for _, p := range t.problems {
			if p.example.IsMain() || (first == nil || first.Origin == source.Generated) && p == t.problems[0] {
				unusable = append(unusable, fmt.Sprintf("An example of %s cannot be used: %v", subject, p.err))
			}
		}
	}
	if len(origins) == 0 && ctx.Err() == nil {
		return nil, c.nothingCovered()
	}
	c.Notes = slices.Concat([]string{c.catalog.Configured, describeOrigins(origins)}, j.Examples.Warnings, unusable)
	return c, context.Cause(ctx)
}

func describeOrigins(counts map[source.Origin]int) string {
	counts[source.MainExample] += counts[source.OtherExample]
	var parts []string
	for origin, name := range []string{
		source.UserFile: "the -config file", source.MainExample: "examples", source.Docs: "the docs", source.Test: "tests", source.Generated: "the schema alone",
	} {
		if n := counts[source.Origin(origin)]; n > 0 && name != "" {
			parts = append(parts, fmt.Sprintf("%d from %s", n, name))
		}
	}
	return "The types start: " + strings.Join(parts, ", ") + "."
}

// Connect returns an error if the provider cannot be configured, or cannot reach its API. It creates nothing.
func (c *Check) Connect(ctx context.Context) error { return c.catalog.Connect(ctx, c.run) }

// Run checks the types one after another. The report counts even with an error: it lists what could not be destroyed.
func (c *Check) Run(ctx context.Context) (report finding.Report, _ error) {
	var errs []error
	start := time.Now()
	for i, t := range c.types {
		progress := finding.Progress{Subject: t.coverage.Subject, Live: true, Done: i, Total: len(c.types), Findings: len(report.Findings)}
		t.job.Progress(progress)
		t.moveTo = moveTargets(t.job, t.coverage.Subject, report.Findings)
		c.run.Trouble = ""
		if t.usable {
			errs = append(errs, t.checkCandidates(ctx, c, c.limit.share(time.Since(start), len(c.types)-i, max(t.mainExamples, 1)))...)
		} else {
			errs = append(errs, t.judgeProblems()...)
		}
		if c.run.Trouble != "" {
			t.coverage.Uncovered = stoppedEarly + c.run.Trouble
			errs = append(errs, fmt.Errorf("%s: %s", t.coverage.Subject, t.coverage.Uncovered))
		}
		report.Merge(t.result(ctx))
		progress.Done, progress.Findings, progress.Coverage = i+1, len(report.Findings), &t.coverage
		t.job.Progress(progress)
		if errors.Is(errors.Join(errs...), example.ErrUnconfigured) {
			break
		}
	}
	report.Leftovers = append(report.Leftovers, undeletedDependencies(c.types)...)
	if ctx.Err() != nil {
		return report, context.Cause(ctx)
	}
	err := errors.Join(slices.DeleteFunc(errs, func(err error) bool {
		f, failed := errors.AsType[failure](err)
		return failed && slices.ContainsFunc(report.Findings, f.followsFrom)
	})...)
	if err == nil && !slices.ContainsFunc(c.types, func(t *typeCheck) bool { return t.coverage.Uncovered == "" || len(t.report.Findings) > 0 }) {
		err = c.nothingCovered()
	}
	return report, err
}

func (c *Check) nothingCovered() error {
	first := c.types[0].coverage
	return fmt.Errorf("-live could check no resource type. For %s, %s", first.Subject, first.Uncovered)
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
