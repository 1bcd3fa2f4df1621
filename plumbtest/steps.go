package plumbtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
	"github.com/plumb-tf/plumb/plumbtest/internal/unknowns"
)

// Apply plans a configuration and applies it. If the plan is not as the options expect, nothing is applied.
//
// Before it applies, it tries the configuration with its values unknown; see [SkipUnknowns].
// Afterwards it reads what it has deleted; see [Gone]. It also plans again, and that plan must be empty; see [Unsettled].
func (w *Workspace) Apply(config string, options ...Option) {
	w.t.Helper()
	w.runStep(applyStep, options, func(s *step) error { return s.apply(config) })
}

// Plan is the first half of [Workspace.Apply]. It changes neither the state nor a remote object.
func (w *Workspace) Plan(config string, options ...Option) {
	w.t.Helper()
	w.runStep(planStep, options, func(s *step) error {
		_, err := s.planConfig(config)
		return err
	})
}

// Destroy destroys every object, with the configuration and variables of the last [Workspace.Apply].
// It then reads each; see [Gone]. A test needs it only to expect something of it, or to look at the remote side afterwards.
func (w *Workspace) Destroy(options ...Option) {
	w.t.Helper()
	w.runStep(destroyStep, options, (*step).destroy)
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
	reported hcl.Diagnostics
	last     command        // the one that was observed last
	skipped  []finding.Rule // the rules that do not apply to this step
	broken   []finding.Rule // the rules that reported errors are about
}

func (w *Workspace) runStep(kind stepKind, options []Option, do func(*step) error) {
	w.t.Helper()
	w.busy.Lock()
	defer w.busy.Unlock()
	ctx, cancel := beforeDeadline(w.t)
	defer cancel()
	defer w.logIfSlow(kind.String())()
	s := &step{Workspace: w, title: kind.String(), ctx: ctx, echo: &driver.Echo{Driver: w.driver}}
	err := cmp.Or(context.Cause(ctx), s.applyOptions(kind, options), s.noteLingeringTypes())
	if err == nil {
		err = do(s)
		err = errors.Join(context.Cause(ctx), s.judgeReported(err == nil), s.explainErrors(), err)
	}
	w.failIf(s.title, err)
}

// report keeps a command's diagnostics, which are judged when the step is over.
func (s *step) report(diags hcl.Diagnostics) { s.reported = append(s.reported, diags...) }

// planConfig returns no plan if planning failed.
func (s *step) planConfig(text string) (*driver.Plan, error) {
	loaded, diags, err := s.load(text)
	if err != nil {
		return nil, err
	}
	s.files = loaded.Files
	s.report(diags)
	if diags.HasErrors() {
		return nil, s.errIfUnchecked()
	}
	job := driver.Job{Config: loaded, Variables: s.variables, State: s.stateWithSourcesOf(loaded), NeedsArguments: s.writeOnly.matters(loaded)}
	if err := s.checkTestMistakes(job); err != nil {
		return nil, err
	}
	s.secrets.LearnConfig(loaded, s.variables, s.providers.Schema)
	p, err := s.plan(job)
	if p == nil || err != nil {
		return nil, err
	}
	err = s.judgeUpgrades(p)
	if err != nil || s.skipAllUnknowns || len(s.errors) > 0 || !s.isEnabled(rules.UnknownValue.Name) {
		return p, err
	}
	return p, unknowns.Try(s.ctx, s.engine, p, s.skipUnknowns)
}

// plan makes a plan and judges it. It returns none if planning failed.
func (s *step) plan(job driver.Job) (*driver.Plan, error) {
	p, trace := s.echo.Plan(s.ctx, job)
	s.secrets.LearnEphemeral(s.providers.Schema, job.Config, s.echo.Opened()) // which an error may quote
	s.writeOnly.learn(job, trace)
	s.report(trace.Diagnostics)
	if trace.Failed() {
		return nil, errors.Join(s.judge(s.observe(rules.Planned, job, trace, nil, nil)), s.errIfUnchecked())
	}
	scope, err := inspect.OfPlan(s.providers.Schema, p.Plan)
	if err != nil {
		return nil, err
	}
	scope.AddEphemeral(s.providers.Schema, job.Config, s.echo.Opened())
	s.secrets.Learn(scope)
	scope.Host = s.driver
	if err := s.judgePlan(p, scope); err != nil {
		return nil, fmt.Errorf("%w\n\nThe plan:\n%s", err, s.show(p))
	}
	return p, s.judge(s.observe(rules.Planned, job, trace, p.Plan, p.Prior))
}

func (s *step) apply(config string) error {
	p, err := s.planConfig(config)
	if p == nil || err != nil {
		return err
	}
	applied, err := s.applyPlan(p)
	if err != nil || s.reported.HasErrors() || len(s.errors) > 0 {
		return errors.Join(err, s.judge(applied))
	}
	job := p.Job
	job.State, job.Validated = s.state, true
	again, trace := s.driver.Plan(s.ctx, job)
	// The apply is judged after this plan, which shows every write-only argument with its value known.
	s.writeOnly.learn(job, trace)
	if err := s.judge(applied); err != nil {
		return err
	}
	if trace.Failed() {
		return errors.New("the plan after the apply fails:\n" + driver.DescribeErrors(trace.Diagnostics, s.files))
	}
	return s.judgeReplan(s.observe(rules.Replanned, p.Job, trace, again.Plan, again.Prior), again)
}

// judgeReplan judges the plan after an apply. The rules see objects, and an output or a move makes a plan non-empty too.
func (s *step) judgeReplan(replanned command, p *driver.Plan) error {
	if s.unsettled {
		if p.Empty() {
			return errors.New("the plan after the apply is empty, and Unsettled expects changes")
		}
		s.skipped = []finding.Rule{rules.PerpetualDiff.Name}
		return s.judge(replanned)
	}
	err := s.judge(replanned)
	if !p.Empty() && s.isEnabled(rules.PerpetualDiff.Name) {
		return errors.Join(errors.New("the plan after the apply is not empty, so a user would see these changes on every run:\n"+s.show(p)+"\n"), err)
	}
	if err != nil {
		return fmt.Errorf("in the plan after the apply: %w", err)
	}
	return nil
}

// applyPlan applies a plan, and holds the state that it leaves to the step's options.
func (s *step) applyPlan(p *driver.Plan) (command, error) {
	s.applied = driver.Job{Config: p.Job.Config, Variables: p.Job.Variables}
	clear(s.storedByTest)
	s.providerSwapped = false
	if s.release == nil {
		s.release = s.cleanUpBeforeExit()
	}
	after, trace := s.echo.Apply(s.ctx, p)
	s.state, s.opened = after, s.echo.Opened()
	s.writeOnly.learn(p.Job, trace)
	s.report(trace.Diagnostics)
	applied := s.observe(rules.Applied, p.Job, trace, p.Plan, after)
	scope, err := s.scopeOf(after)
	s.secrets.Learn(scope)
	if trace.Failed() && len(s.errors) == 0 {
		return applied, nil
	}
	left := s.judgeDeleted(s.ctx, p, trace, s.gone)
	if len(s.stateValues) == 0 {
		return applied, left
	}
	if err == nil {
		err = judgeValues(s.stateValues, scope)
	}
	return applied, errors.Join(left, err)
}

func (s *step) destroy() error {
	job, err := s.lastJob()
	if err != nil {
		return err
	}
	// A Destroy stores nothing new, and takes no Exposes for what an earlier step has stored.
	job.Mode, s.skipped = plan.Destroy, []finding.Rule{rules.WriteOnlyLeak.Name}
	p, err := s.plan(job)
	if p == nil || err != nil {
		return err
	}
	applied, err := s.applyPlan(p)
	return errors.Join(err, s.judge(applied))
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
	err := view.ShowPlan(&plan.Plan{Mode: p.Mode, Changes: p.Changes, Outputs: p.Outputs}, w.providers.Schema)
	err = errors.Join(err, view.Close())
	if err != nil {
		return err.Error()
	}
	shown := text.String()
	if _, actions, found := strings.Cut(shown, "the following actions:\n"); found {
		shown = actions
	}
	return strings.TrimRight(shown, "\n")
}
