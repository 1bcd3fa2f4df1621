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
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
)

// This file takes one type through its candidate examples: all its main ones, and then others until one works.

// typeCheck gathers what the examples of one type show.
type typeCheck struct {
	job      job.Job
	report   finding.Report
	coverage finding.Coverage
	faults   []trial.Fault // those that have been reported, or that did not show again
	reach    reach
	moveTo   []string

	usable       bool            // it has a valid example
	mainExamples int             // that are valid
	problems     []problem       // of the candidates that could not be created
	tried        map[string]bool // the texts of the variants that have been queued
	attempts     int
	start        time.Time // of the first attempt
	explored     bool      // an example has been created
	skipped      bool      // the ledger has refused one

	dependencies  []finding.Leftover // all that were created
	leavesObjects bool
}

// problem is why a candidate was of no use.
type problem struct {
	example *example.Example
	err     error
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

func newTypeCheck(j job.Job, subject finding.Subject) *typeCheck {
	return &typeCheck{job: j, reach: newReach(values.Root(j.Object(subject))), coverage: finding.Coverage{Subject: subject, Live: true}, tried: map[string]bool{}}
}

// survey validates the main examples, and others until one is valid. It returns the first that is.
func (c *typeCheck) survey(ctx context.Context, catalog *example.Catalog, validator client.Provider) (first *example.Example) {
	if catalog.IsSkipped(c.coverage.Subject) {
		c.coverage.Uncovered = "the -config file skips it"
		return nil
	}
	for e, err := range catalog.Candidates(ctx, c.coverage.Subject, func(origin source.Origin) bool { return ctx.Err() == nil && c.wants(origin, first != nil) }) {
		if err == nil {
			err = e.Validate(ctx, validator)
		}
		if err != nil {
			c.problems = append(c.problems, problem{e, err})
			continue
		}
		first = cmp.Or(first, e)
		if e.IsMain() {
			c.mainExamples++
		}
	}
	c.usable = first != nil
	if !c.usable && len(c.problems) > 0 {
		c.coverage.Uncovered = c.problems[0].err.Error()
	}
	return first
}

// wants reports whether a candidate from an origin is to be tried, given whether an earlier one has served.
func (c *typeCheck) wants(origin source.Origin, served bool) bool {
	switch {
	case origin <= source.MainExample:
		return true
	case origin == source.Generated:
		// Made-up values are no way around the ledger, and must not hide that an author's own example fails.
		return !served && !c.skipped && !slices.ContainsFunc(c.problems, func(p problem) bool {
			_, unusable := errors.AsType[example.Unusable](p.err)
			return p.isAuthors() || unusable && p.example.IsMain()
		})
	}
	return !served
}

// isAuthors reports whether the example was meant to be checked, and failed as its author wrote it.
func (p problem) isAuthors() bool {
	_, unusable := errors.AsType[example.Unusable](p.err)
	return p.example.IsMain() && !p.example.Adapted && !unusable
}

// These bound the examples and variants that are set up for one type, once its main ones have had their turn.
// Past the least, there are more only while the type has time.
const leastSetUps, mostSetUps = 8, 40

func (c *typeCheck) maySetUp(limit budget) bool {
	return c.attempts < leastSetUps || c.attempts < mostSetUps && (limit.time == 0 || time.Since(c.start) < limit.time)
}

// checkCandidates explores the type, and returns the errors that must fail the check.
func (c *typeCheck) checkCandidates(ctx context.Context, l *Check, limit budget) (errs []error) {
	c.problems, c.start = nil, time.Now()
	wanted := func(origin source.Origin) bool {
		return c.mayGoOn(ctx, l) && c.wants(origin, c.explored) && (origin <= source.MainExample || c.maySetUp(limit))
	}
	for e, err := range l.catalog.Candidates(ctx, c.coverage.Subject, wanted) {
		created := false
		if err == nil {
			created, err = c.checkVariants(ctx, l, e, limit)
		}
		if errors.Is(err, example.ErrUnconfigured) {
			c.coverage.Uncovered = err.Error()
			return []error{err}
		}
		switch {
		case ctx.Err() != nil:
		case !created && err != nil:
			c.problems = append(c.problems, problem{e, err})
		case err != nil:
			f := asFailure(e, err)
			c.coverage.Uncovered, errs = cmp.Or(c.coverage.Uncovered, f.reason), append(errs, f)
		}
		c.explored = c.explored || created
	}
	return append(errs, c.judgeProblems()...)
}

// mayGoOn reports whether another attempt is safe. What a failed one has left or taken over would be in its way.
func (c *typeCheck) mayGoOn(ctx context.Context, l *Check) bool {
	return ctx.Err() == nil && l.run.Trouble == "" && !c.leavesObjects && (c.explored || len(c.report.Leftovers) == 0)
}

// mostVariants bounds the variants of one candidate.
const mostVariants = 12

// checkVariants tries an example and, depth first, the variants that make the objects which it lacks. Without
// success, it returns the error of the first that has no variant.
func (c *typeCheck) checkVariants(ctx context.Context, l *Check, e *example.Example, limit budget) (created bool, err error) {
	queue := []*example.Example{e}
	for n := 0; len(queue) > 0 && c.mayGoOn(ctx, l); n++ {
		withVariants := n < mostVariants && c.maySetUp(limit)
		if !withVariants {
			queue = queue[len(queue)-1:] // the example itself, with other names
		}
		a := c.attempt(ctx, l, queue[0], limit, withVariants)
		if a.created || errors.Is(a.err, example.ErrUnconfigured) {
			return a.created, a.err
		}
		if !a.postponed {
			queue = queue[1:]
		}
		queue = append(a.variants, queue...)
		if err == nil && len(a.variants) == 0 {
			err = a.err
		}
	}
	if err == nil && len(c.report.Leftovers) > 0 {
		return false, errors.New("its example cannot be created, and the attempt may have left an object")
	}
	return false, cmp.Or(err, errors.New("its example cannot be created"))
}

// judgeProblems reports the candidates that could not be created. One costs only itself if another has worked.
func (c *typeCheck) judgeProblems() (errs []error) {
	for _, p := range c.problems {
		f := asFailure(p.example, p.err)
		switch {
		case c.explored && p.example.IsMain():
			c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("%s: the example at %s was left out: %s", p.example.Subject, p.example.Place(), f.reason))
		case c.explored:
		case p.isAuthors():
			c.coverage.Uncovered, errs = cmp.Or(c.coverage.Uncovered, f.reason), append(errs, f)
		default:
			c.coverage.Uncovered = cmp.Or(c.coverage.Uncovered, fmt.Sprintf("%s\nThe example is %s. Others tried: %d.", f.reason, p.example.Place(), len(c.problems)-1))
		}
	}
	return errs
}

func asFailure(e *example.Example, err error) failure {
	f, failed := errors.AsType[failure](err)
	if !failed {
		f.reason, f.mayFollow = err.Error(), errors.Is(err, example.ErrDependency)
	}
	f.example = e
	return f
}

// mustWorkWhole reports whether an example of which only a part can be created fails the check: it does if it is
// the user's own, and the only one of its type.
func (c *typeCheck) mustWorkWhole(e *example.Example) bool {
	return e.IsOwn() && !e.Adapted && c.mainExamples == 1
}

// attempt is what became of one example or variant.
type attempt struct {
	created  bool
	variants []*example.Example // that may work where it did not
	// postponed is set if it was ended early, as a variant is likelier to work than other names are.
	postponed bool
	err       error
}

// attempt sets an example up, explores it if it can be created, and destroys what it made.
func (c *typeCheck) attempt(ctx context.Context, l *Check, e *example.Example, limit budget, withVariants bool) (a attempt) {
	c.attempts++
	untried := func(variants []*example.Example) []*example.Example {
		return slices.DeleteFunc(variants, func(e *example.Example) bool {
			known := c.tried[e.Text()]
			c.tried[e.Text()] = true
			return known || !withVariants
		})
	}
	fixture, err := e.SetUp(ctx, l.run)
	c.dependencies = append(c.dependencies, fixture.Objects()...)
	defer func() { c.report.Leftovers = append(c.report.Leftovers, fixture.TearDown(ctx)...) }()
	if err != nil {
		return attempt{variants: untried(fixture.DependencyVariants(ctx)), err: err}
	}
	runner := trial.New(ctx, c.job, fixture)
	defer func() {
		runner.Close()
		c.report.Leftovers = append(c.report.Leftovers, runner.Leftovers...)
		c.report.Warnings = append(c.report.Warnings, runner.Warnings...)
		c.leavesObjects = runner.LeavesObjects()
	}()
	x := newExplorer(c, runner, limit)
	// With a marker in each name, a name that must exist does not. To make that object is safer than to try
	// the name as it is written, which may be that of somebody's. The explorer remembers this lifecycle.
	runner.Rename(ctx, naming.Everywhere)
	if first := x.play(ctx, trial.Scenario{Stages: stages(runner.Config)}); !first.Created {
		a.variants = untried(fixture.Variants(ctx, first.Refusal))
		if len(a.variants) > 0 {
			return attempt{variants: a.variants, postponed: true}
		}
	}
	a.err = x.explore(ctx)
	for _, outcome := range x.played {
		a.created = a.created || outcome.Created
	}
	_, unusable := errors.AsType[example.Unusable](a.err)
	switch {
	case a.created && x.refusal != "" && runner.Trouble() == "" && !c.mustWorkWhole(e):
		c.report.Warnings = append(c.report.Warnings, fmt.Sprintf("%s: only a part of the example at %s was checked, as the whole fails: %s", e.Subject, e.Place(), x.refusal))
		a.err = nil
	case l.run.Trouble != "":
		a.created, a.err = true, nil // that ends the type, and is its error
	case a.created || runner.Trouble() != "":
		a.created = true
	default:
		c.skipped = c.skipped || unusable
		for _, key := range slices.Sorted(maps.Keys(x.played)) {
			a.variants = append(a.variants, untried(fixture.Variants(ctx, x.played[key].Refusal))...)
		}
	}
	return a
}

func (c *typeCheck) result(ctx context.Context) finding.Report {
	if ctx.Err() != nil {
		c.coverage.Uncovered = "the check was interrupted"
	} else if !c.explored {
		c.coverage.Uncovered = cmp.Or(c.coverage.Uncovered, "no example of it could be created")
	}
	c.reach.count(&c.coverage)
	c.report.Coverage = []finding.Coverage{c.coverage}
	return c.report
}
