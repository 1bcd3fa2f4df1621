package driver

import (
	"context"
	"os"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/inputs"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Engine runs in this process.
type Engine struct {
	Dir       string
	Providers Providers

	shared *workspace.Workspace // of a Replanner; otherwise each command has its own
}

func (e Engine) with(name string, provider *Provider) Driver {
	return Engine{Dir: e.Dir, Providers: e.Providers.with(name, provider)}
}

func (e Engine) options(ctx context.Context) workspace.Options {
	options := engine.Options{Dir: e.Dir, Providers: func(_ context.Context, provider addr.Provider) (client.Factory, error) {
		found, err := e.Providers.find(provider)
		if err != nil {
			return nil, err
		}
		return found.Start, nil
	}}
	if activity := activityOf(ctx); activity != nil {
		options.Observe = activity.observe
	}
	return workspace.Options{Options: options}
}

// open returns a workspace that holds the job, or nil if its variables have errors.
func (e Engine) open(ctx context.Context, job Job) (*workspace.Workspace, hcl.Diagnostics) {
	given, diags := Inputs(e.Dir, job.Config.Root, job.Variables)
	if diags.HasErrors() {
		return nil, diags
	}
	w := e.shared
	if w == nil {
		w = workspace.New(e.options(ctx))
	}
	w.Config, w.State, w.Inputs = job.Config, job.State, given
	return w, diags
}

// Inputs returns a test's variables, over those from TF_VAR_ and the variables files, which a CLI reads too.
func Inputs(dir string, root *config.Module, variables map[string]cty.Value) (map[string]config.Input, hcl.Diagnostics) {
	if len(root.Variables) == 0 {
		return map[string]config.Input{}, nil
	}
	given, _, diags := inputs.Collect(dir, root, os.Environ(), nil)
	if diags.HasErrors() {
		return nil, diags
	}
	for name, value := range variables {
		given[name] = config.Input{Value: value, Source: "the test"}
	}
	return given, diags
}

// Plan implements [Driver].
func (e Engine) Plan(ctx context.Context, job Job) (*Plan, Diagnostics) {
	w, diags := e.open(ctx, job)
	if w == nil {
		return nil, FromHCL(diags)
	}
	p, trace := w.Plan(ctx, engine.PlanOptions{Mode: job.Mode, SkipRefresh: job.SkipRefresh, Validated: job.Validated})
	job.hearTrace(ctx, e.Providers, trace)
	diags = append(diags, trace.Diagnostics...)
	if diags.HasErrors() {
		return nil, FromHCL(diags)
	}
	return &Plan{Plan: p, Job: job}, FromHCL(diags)
}

// Apply implements [Driver].
func (e Engine) Apply(ctx context.Context, p *Plan) (*state.State, Diagnostics) {
	w, diags := e.open(ctx, p.Job)
	if w == nil {
		return p.Job.State, FromHCL(diags)
	}
	trace := w.Apply(ctx, p.Plan)
	p.Job.hearTrace(ctx, e.Providers, trace)
	return w.State, FromHCL(trace.Diagnostics)
}

// Import implements [Driver].
func (e Engine) Import(ctx context.Context, job Job, to addr.Instance, id string) (*state.State, Diagnostics) {
	w, diags := e.open(ctx, job)
	if w == nil {
		return nil, FromHCL(diags)
	}
	trace := w.Import(ctx, to, id)
	job.hearTrace(ctx, e.Providers, trace)
	if trace.Diagnostics.HasErrors() {
		return nil, FromHCL(trace.Diagnostics)
	}
	return w.State, FromHCL(trace.Diagnostics)
}

// Visit makes calls of the harness's own, with each provider configured as the job has it, and returns the
// errors that kept it from doing so. No CLI has a command for this, so it serves under every driver.
func (e Engine) Visit(ctx context.Context, job Job, visits ...engine.Visit) Diagnostics {
	w, diags := e.open(ctx, job)
	if w != nil {
		diags = w.Visit(ctx, visits).Diagnostics
	}
	return FromHCL(diags).Errors()
}
