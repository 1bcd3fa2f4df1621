package plumbtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/unknowns"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// Apply plans a configuration and applies it. If the plan is not as the options expect, nothing is applied.
//
// Before it applies, it tries the configuration with its values unknown; see [SkipUnknowns].
// Afterwards it reads what it has deleted; see [Gone]. It also plans again, and that plan must be empty; see [Unsettled].
func (w *Workspace) Apply(config string, options ...Option) {
	w.t.Helper()
	w.take(applyStep, options, func(s *step) error { return s.apply(config) })
}

// Plan is the first half of [Workspace.Apply]. It changes neither the state nor a remote object.
func (w *Workspace) Plan(config string, options ...Option) {
	w.t.Helper()
	w.take(planStep, options, func(s *step) error {
		_, err := s.planConfig(config)
		return err
	})
}

// Destroy destroys every object, with the configuration and variables of the last [Workspace.Apply].
// It then reads each; see [Gone]. A test needs it only to expect something of it, or to look at the remote side afterwards.
func (w *Workspace) Destroy(options ...Option) {
	w.t.Helper()
	w.take(destroyStep, options, (*step).destroy)
}

// step is one step while it is taken. The errors of its methods are the test's failures. What the
// provider or the engine reports goes to reported, to be judged when the step is over.
type step struct {
	*Workspace
	expectations
	title    string // for its failure
	ctx      context.Context
	echo     *driver.Echo
	files    map[string]*hcl.File
	reported driver.Diagnostics
}

func (w *Workspace) take(kind stepKind, options []Option, do func(*step) error) {
	w.t.Helper()
	w.busy.Lock()
	defer w.busy.Unlock()
	ctx, cancel := beforeDeadline(w.t)
	defer cancel()
	ctx, stop := w.tellIfSlow(ctx, kind.String())
	defer stop()
	s := &step{Workspace: w, title: kind.String(), ctx: ctx, echo: &driver.Echo{Driver: w.driver}}
	err := cmp.Or(context.Cause(ctx), s.gather(kind, options), s.noteLingering())
	if err == nil {
		err = do(s)
		err = errors.Join(context.Cause(ctx), s.judgeReported(err == nil), err)
	}
	w.end(s.title, err)
}

// hear keeps diagnostics, and reports whether the step can go on.
func (s *step) hear(diags driver.Diagnostics) bool {
	s.reported = append(s.reported, diags...)
	return !diags.Failed()
}

// planConfig returns no plan if planning failed.
func (s *step) planConfig(text string) (*driver.Plan, error) {
	loaded, diags, err := s.load(text)
	if err != nil {
		return nil, err
	}
	if s.files = loaded.Files; !s.hear(diags) {
		return nil, s.unchecked()
	}
	job := driver.Job{Config: loaded, Variables: s.variables, State: s.underSources(loaded), Listener: s.leaks.Listener(loaded)}
	if err := s.admit(job); err != nil {
		return nil, err
	}
	s.secrets.LearnConfig(loaded, s.variables, s.schemas)
	p, err := s.plan(job)
	if p == nil || err != nil {
		return nil, err
	}
	if err := errors.Join(s.leaks.InPlan(p, s.exposed), s.judgeUpgrades(p)); err != nil || s.skipAllUnknowns || len(s.errors) > 0 {
		return p, err
	}
	fault, err := unknowns.Try(s.ctx, s.driver, s.engine(), s.schemas, p, s.skipUnknowns)
	if fault != nil {
		err = fmt.Errorf("with %s unknown until apply, %s\n\nUsers meet this when a value comes from another resource. If that cannot work, say so with SkipUnknowns",
			strings.Join(fault.Unknown, " and "), fault.Problem)
	}
	return p, err
}

// plan makes a plan and judges it. It returns none if planning failed.
func (s *step) plan(job driver.Job) (*driver.Plan, error) {
	p, diags := s.echo.Plan(s.ctx, job)
	s.secrets.LearnEphemeral(s.schemas, job.Config, s.echo.Opened()) // which an error may quote
	if !s.hear(diags) {
		return nil, s.unchecked()
	}
	scope, err := values.OfPlan(s.schemas, p.Plan)
	if err != nil {
		return nil, err
	}
	scope.AddEphemeral(s.schemas, job.Config, s.echo.Opened())
	s.secrets.Learn(scope)
	if err := s.judgePlan(p, scope.On(host{s.Workspace})); err != nil {
		return nil, fmt.Errorf("%w\n\nThe plan:\n%s", err, s.show(p))
	}
	return p, nil
}

func (s *step) apply(config string) error {
	p, err := s.planConfig(config)
	if p == nil || err != nil {
		return err
	}
	if err := s.carryOut(p); err != nil || s.reported.Failed() || len(s.errors) > 0 {
		return errors.Join(err, s.leaks.InState(p.Job, s.state, s.exposed))
	}
	job := p.Job
	job.State, job.Validated = s.state, true
	again, diags := s.driver.Plan(s.ctx, job)
	// The search waits for this plan, in which a listener hears every argument with its value known.
	if err := s.leaks.InState(p.Job, s.state, s.exposed); err != nil {
		return err
	}
	if diags.Failed() {
		return errors.New("the plan after the apply fails:\n" + diags.Errors().Describe(s.files))
	}
	again.Job = p.Job
	switch err := s.leaks.InPlan(again, s.exposed); {
	case err != nil:
		return fmt.Errorf("after the apply, %w", err)
	case again.Empty() && s.unsettled:
		return errors.New("the plan after the apply is empty, and Unsettled expects changes")
	case !again.Empty() && !s.unsettled:
		return errors.New("the plan after the apply is not empty, so a user would see these changes on every run:\n" + s.show(again) + s.vanished(again))
	}
	return nil
}

// carryOut applies a plan and judges the state that it leaves.
func (s *step) carryOut(p *driver.Plan) error {
	s.applied = driver.Job{Config: p.Job.Config, Variables: p.Job.Variables}
	clear(s.given)
	s.swapped = false
	if s.release == nil {
		s.release = s.guardObjects()
	}
	applied, diags := s.echo.Apply(s.ctx, p)
	s.state, s.opened = applied, s.echo.Opened()
	s.hear(diags)
	scope, err := s.scopeOf(applied)
	if s.secrets.Learn(scope); diags.Failed() && len(s.errors) == 0 {
		return nil
	}
	left := s.judgeDeleted(s.ctx, p, diags, s.gone)
	if len(s.stateValues) == 0 {
		return left
	}
	if err == nil {
		err = judgeValues(s.stateValues, scope)
	}
	return errors.Join(left, err)
}

func (s *step) destroy() error {
	job, err := s.lastJob()
	if err != nil {
		return err
	}
	job.Mode = plan.Destroy
	p, err := s.plan(job)
	if p == nil || err != nil {
		return err
	}
	return s.carryOut(p)
}

func (s *step) lastJob() (driver.Job, error) {
	job := s.applied
	if job.Config == nil {
		return job, errors.New("nothing has been applied, so there is no configuration to use; call Apply first")
	}
	job.State, s.files = s.state, job.Config.Files
	return job, nil
}

// show spells a plan in the same way under every driver.
func (w *Workspace) show(p *driver.Plan) string {
	var text strings.Builder
	view := render.NewText(&text, &text, render.Options{})
	err := view.ShowPlan(&plan.Plan{Mode: p.Mode, Changes: p.Changes, Outputs: p.Outputs}, w.schemas)
	if err = errors.Join(err, view.Close()); err != nil {
		return err.Error()
	}
	shown := text.String()
	if _, actions, found := strings.Cut(shown, "the following actions:\n"); found {
		shown = actions
	}
	return strings.TrimRight(shown, "\n")
}
