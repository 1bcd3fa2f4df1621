package driver

import (
	"context"
	"os"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/inputs"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Engine runs in this process.
type Engine struct {
	Dir       string
	Providers Providers
}

// open returns an engine for one command. wrap is given each instance of a provider, and may be nil.
func (e Engine) open(ctx context.Context, job Job, wrap wrapper) *engine.Engine {
	options := engine.Options{Dir: e.Dir, Providers: func(_ context.Context, provider addr.Provider) (client.Factory, error) {
		found, err := e.Providers.find(provider)
		if err != nil {
			return nil, err
		}
		return wrap.around(job.Listener.wrapper().around(found.Start)), nil
	}}
	if activity := activityOf(ctx); activity != nil {
		options.Observe = activity.observe
	}
	return engine.New(job.Config, options)
}

// wrapper puts something between the engine and a provider.
type wrapper func(client.Provider) client.Provider

func (wrap wrapper) around(start client.Factory) client.Factory {
	if wrap == nil {
		return start
	}
	return func(ctx context.Context) (client.Provider, error) {
		instance, err := start(ctx)
		if err != nil {
			return nil, err
		}
		return wrap(instance), nil
	}
}

func (e Engine) with(name string, provider *Provider) Driver {
	e.Providers = e.Providers.with(name, provider)
	return e
}

// inputs reads TF_VAR_ and the variables files too, as a CLI does.
func (e Engine) inputs(job Job) (map[string]config.Input, hcl.Diagnostics) {
	given := map[string]config.Input{}
	if len(job.Config.Root.Variables) == 0 {
		return given, nil
	}
	given, _, diags := inputs.Collect(e.Dir, job.Config.Root, os.Environ(), nil)
	if diags.HasErrors() {
		return nil, diags
	}
	for name, value := range job.Variables {
		given[name] = config.Input{Value: value, Source: "the test"}
	}
	return given, diags
}

// Plan implements [Driver].
func (e Engine) Plan(ctx context.Context, job Job) (*Plan, Diagnostics) {
	given, diags := e.inputs(job)
	if diags.HasErrors() {
		return nil, FromHCL(diags)
	}
	p, more := e.open(ctx, job, nil).Plan(ctx, job.State, engine.PlanOptions{Mode: job.Mode, Inputs: given, SkipRefresh: job.SkipRefresh, Validated: job.Validated})
	if diags = append(diags, more...); diags.HasErrors() {
		return nil, FromHCL(diags)
	}
	return &Plan{Plan: p, Job: job}, FromHCL(diags)
}

// Apply implements [Driver].
func (e Engine) Apply(ctx context.Context, p *Plan) (*state.State, Diagnostics) {
	given, diags := e.inputs(p.Job)
	if diags.HasErrors() {
		return p.Job.State, FromHCL(diags)
	}
	applied, diags := e.open(ctx, p.Job, nil).Apply(ctx, p.Plan, given, func(...state.Edit) error { return nil })
	return applied, FromHCL(diags)
}

// Import implements [Driver].
func (e Engine) Import(ctx context.Context, job Job, to addr.Instance, id string) (*state.State, Diagnostics) {
	given, diags := e.inputs(job)
	if diags.HasErrors() {
		return nil, FromHCL(diags)
	}
	imported, diags := e.open(ctx, job, nil).Import(ctx, job.State, given, to, id)
	return imported, FromHCL(diags)
}
