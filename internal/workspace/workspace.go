// Package workspace runs the engine on a configuration and a state that are held in memory, and tells
// what each command asked of the providers. The test harness and the live check both work through it.
package workspace

import (
	"context"
	"maps"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Options is what stays the same for all the commands of a workspace.
type Options struct {
	engine.Options
	// Intercept gets the engine's calls first, and a trace has those that it sends on. It may be nil.
	Intercept client.Interceptor
	// CommonFiles are part of every configuration that Load makes.
	CommonFiles map[string]string
}

// Workspace runs one command at a time. Its fields may be set between commands.
type Workspace struct {
	Config *config.Config
	Inputs map[string]config.Input
	State  *state.State

	options Options
	engine  *engine.Engine
	loaded  map[string]string // what Load was last given

	mu    sync.Mutex
	calls []*Call // of the command that is under way
}

// Trace is what one command did.
type Trace struct {
	Calls       []*Call // in the order of their answers; the built-in provider's are left out
	Diagnostics hcl.Diagnostics
}

// Failed reports whether the command had an error.
func (t Trace) Failed() bool { return t.Diagnostics.HasErrors() }

// Call is a call of a provider, with its answer. Unlike a trace's Diagnostics, it hides no secret.
type Call struct {
	client.Call
	Provider addr.Provider
	Addr     addr.Object // zero for a call about the provider block
}

// New returns a workspace with an empty state and no configuration.
func New(options Options) *Workspace {
	w := &Workspace{State: state.New(), options: options}
	recording := options.Options
	recording.Providers = w.findProvider
	w.engine = engine.New(nil, recording)
	return w
}

// Close ends the providers that the option KeepProviders has left running.
func (w *Workspace) Close() { w.engine.Close() }

func (w *Workspace) findProvider(ctx context.Context, provider addr.Provider) (client.Factory, error) {
	start, err := w.options.Providers(ctx, provider)
	if err != nil {
		return nil, err
	}
	record := func(ctx context.Context, call *client.Call, next client.Provider) {
		call.Send(ctx, next)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.calls = append(w.calls, &Call{*call, provider, lifecycle.SubjectOf(ctx)})
	}
	return func(ctx context.Context, options client.StartOptions) (client.Provider, error) {
		instance, err := start(ctx, options)
		if err != nil {
			return nil, err
		}
		instance = client.Intercept(instance, record)
		if w.options.Intercept != nil {
			instance = client.Intercept(instance, w.options.Intercept)
		}
		return instance, nil
	}, nil
}

// endCommand returns the trace of the command that has just run.
func (w *Workspace) endCommand(diags hcl.Diagnostics) Trace {
	w.mu.Lock()
	defer w.mu.Unlock()
	trace := Trace{w.calls, diags}
	w.calls = nil
	return trace
}

// Load makes the files, with the common ones, the configuration. After an error it stays as it was.
func (w *Workspace) Load(files map[string]string) hcl.Diagnostics {
	if w.Config != nil && maps.Equal(files, w.loaded) {
		return nil
	}
	all := map[string]string{}
	maps.Copy(all, w.options.CommonFiles)
	maps.Copy(all, files)
	loaded, diags := Parse(all)
	if diags.HasErrors() {
		return diags
	}
	w.Config, w.loaded = loaded, files
	return nil
}

// Plan plans the configuration. With errors, the plan is nil or Errored.
func (w *Workspace) Plan(ctx context.Context, options engine.PlanOptions) (*plan.Plan, Trace) {
	options.Inputs = w.Inputs
	p, diags := w.engine.For(w.Config).Plan(ctx, w.State, options)
	return p, w.endCommand(diags)
}

// PlanFiles loads a configuration, refreshes and plans.
func (w *Workspace) PlanFiles(ctx context.Context, files map[string]string) (*plan.Plan, Trace) {
	if diags := w.Load(files); diags.HasErrors() {
		return nil, Trace{Diagnostics: diags}
	}
	return w.Plan(ctx, engine.PlanOptions{})
}

// Apply carries out a plan of the configuration. State has what exists afterwards, even with errors.
func (w *Workspace) Apply(ctx context.Context, p *plan.Plan) Trace {
	applied, diags := w.engine.For(w.Config).Apply(ctx, p, w.Inputs, func(...state.Edit) error { return nil })
	w.State = applied
	return w.endCommand(diags)
}

// Import adds an existing object to the state, unless there are errors.
func (w *Workspace) Import(ctx context.Context, to addr.Instance, id string) Trace {
	imported, diags := w.engine.For(w.Config).Import(ctx, w.State, w.Inputs, to, id)
	if !diags.HasErrors() {
		w.State = imported
	}
	return w.endCommand(diags)
}

// Visit is [engine.Engine.Visit]. It changes nothing in the state.
func (w *Workspace) Visit(ctx context.Context, visits []engine.Visit) Trace {
	return w.endCommand(w.engine.For(w.Config).Visit(ctx, w.State, w.Inputs, visits))
}

// Destroy makes one attempt to destroy everything, even if ctx has ended.
func (w *Workspace) Destroy(ctx context.Context, refresh bool) Trace {
	if len(w.Objects()) == 0 {
		return Trace{}
	}
	ctx = context.WithoutCancel(ctx)
	p, planned := w.Plan(ctx, engine.PlanOptions{Mode: plan.Destroy, SkipRefresh: !refresh})
	if planned.Failed() {
		return planned
	}
	applied := w.Apply(ctx, p)
	applied.Calls = append(planned.Calls, applied.Calls...)
	return applied
}
