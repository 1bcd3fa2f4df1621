package driver

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/inputs"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Engine runs in this process.
type Engine struct {
	Dir       string
	Providers Providers
	Activity  *Activity

	shared *workspace.Workspace // of a Replanner; otherwise each command has its own
}

func (e Engine) with(name string, provider *Provider) Driver {
	e.Providers = e.Providers.with(name, provider)
	return e
}

func (e Engine) options() workspace.Options {
	return workspace.Options{Options: engine.Options{Dir: e.Dir, Providers: e.Providers.factory, Observe: e.Activity.observe}}
}

// run runs one command in a workspace that holds the job, unless the job's variables have errors.
func (e Engine) run(job Job, command func(*workspace.Workspace) workspace.Trace) (*state.State, workspace.Trace) {
	given, diags := Inputs(e.Dir, job.Config.Root, job.Variables)
	if diags.HasErrors() {
		return job.State, workspace.Trace{Diagnostics: diags}
	}
	w := e.shared
	if w == nil {
		w = workspace.New(e.options())
	}
	w.Config, w.State, w.Inputs = job.Config, job.State, given
	trace := command(w)
	trace.Diagnostics = append(diags, trace.Diagnostics...)
	return w.State, trace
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
func (e Engine) Plan(ctx context.Context, job Job) (*Plan, workspace.Trace) {
	p := &Plan{Job: job}
	_, trace := e.run(job, func(w *workspace.Workspace) (trace workspace.Trace) {
		p.Plan, trace = w.Plan(ctx, engine.PlanOptions{Mode: job.Mode, SkipRefresh: job.SkipRefresh, Validated: job.Validated})
		return trace
	})
	return p, trace
}

// Apply implements [Driver].
func (e Engine) Apply(ctx context.Context, p *Plan) (*state.State, workspace.Trace) {
	return e.run(p.Job, func(w *workspace.Workspace) workspace.Trace { return w.Apply(ctx, p.Plan) })
}

// Import implements [Driver].
func (e Engine) Import(ctx context.Context, job Job, to addr.Instance, id string) (*state.State, workspace.Trace) {
	return e.run(job, func(w *workspace.Workspace) workspace.Trace { return w.Import(ctx, to, id) })
}

// Identities implements [Driver].
func (Engine) Identities() error { return nil }

// Function implements [Driver]. It starts the provider, which it does not configure.
func (e Engine) Function(name string) (f function.Function, end func() error, err error) {
	ctx := context.Background()
	providerName, short, _ := strings.Cut(strings.TrimPrefix(name, "provider::"), "::")
	schema, err := e.Providers.Schema(addr.ImpliedProvider(providerName))
	if err != nil {
		return f, nil, err
	}
	if !slices.Contains(schema.FunctionNames(), short) {
		return f, nil, fmt.Errorf("provider %q has no function %q.%s", providerName, short, suggest.Closest(short, schema.FunctionNames()))
	}
	found, _ := e.Providers.find(addr.ImpliedProvider(providerName))
	instance, err := found.Start(ctx, client.StartOptions{})
	if err != nil {
		return f, nil, err
	}
	f, _ = instance.Function(ctx, short)
	return f, instance.Close, nil
}

// Visit makes calls of the harness's own, with each provider configured as the job has it, and returns the
// errors that kept it from doing so. No CLI has a command for this, so it serves under every driver.
func (e Engine) Visit(ctx context.Context, job Job, visits ...engine.Visit) hcl.Diagnostics {
	_, trace := e.run(job, func(w *workspace.Workspace) workspace.Trace { return w.Visit(ctx, visits) })
	return Only(hcl.DiagError, trace.Diagnostics)
}
