// Package engine runs Terraform's lifecycle over a configuration: validate, plan and apply.
package engine

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/builtin"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/providers"
)

const defaultParallelism = 10

// Options is what an engine needs besides the configuration.
type Options struct {
	Dir         string // of the root module
	WorkingDir  string // path.cwd; Dir if empty
	Workspace   string
	Providers   func(context.Context, addr.Provider) (client.Factory, error) // never asked for the built-in one
	Parallelism int
	Observe     func(plan.Event) // never called concurrently; may be nil

	// KeepProviders leaves the providers running after a command, until Close. The next command uses
	// those whose configuration has not changed.
	KeepProviders bool
	// EvaluateOnly is a resource or ephemeral block that its provider never sees, and to which nothing may
	// refer. Validate, Plan and Apply give the arguments of each of its instances to Evaluated, one at a time.
	EvaluateOnly addr.ConfigResource
	Evaluated    func(lifecycle.Evaluated)
	// Amend may change each graph before it is walked, as with the Sites of a body. It may be nil.
	Amend func(*graph.Graph)
	// PlanTime, unless zero, is what plantimestamp returns in every command.
	PlanTime time.Time
}

// Engine works on one configuration. Its methods are called one at a time.
type Engine struct {
	config  *config.Config
	options Options
	pool    *providers.Pool
}

// New returns an engine, which starts providers when it needs them.
func New(c *config.Config, options Options) *Engine {
	if options.Parallelism < 1 {
		options.Parallelism = defaultParallelism
	}
	options.Workspace = cmp.Or(options.Workspace, "default")
	if absolute, err := filepath.Abs(cmp.Or(options.WorkingDir, options.Dir)); err == nil {
		options.WorkingDir = filepath.ToSlash(absolute)
	}
	return &Engine{c, options, providers.NewPool(func(ctx context.Context, provider addr.Provider) (client.Factory, error) {
		if provider == addr.Builtin {
			return builtin.Factory(options.Dir), nil
		}
		return options.Providers(ctx, provider)
	})}
}

// For returns an engine for another configuration, which shares this one's providers and options.
func (e *Engine) For(c *config.Config) *Engine { return &Engine{c, e.options, e.pool} }

func (e *Engine) endCommand() {
	if !e.options.KeepProviders {
		e.pool.Close()
	}
}

// Close ends the providers.
func (e *Engine) Close() { e.pool.Close() }

// Schema returns the schema of a provider.
func (e *Engine) Schema(ctx context.Context, provider addr.Provider) (*client.Schema, error) {
	schema, diags := e.pool.Schema(ctx, provider)
	if diags.HasErrors() {
		return nil, errors.New(cmp.Or(diags[0].Detail, diags[0].Summary))
	}
	return schema, nil
}

// Validate checks the configuration, whatever its variables and the state may be.
func (e *Engine) Validate(ctx context.Context) hcl.Diagnostics {
	_, diags := e.validGraph(ctx, nil, false)
	return diags
}

func (e *Engine) build(ctx context.Context, options graph.Options) (*graph.Graph, hcl.Diagnostics) {
	options.EvaluateOnly = e.options.EvaluateOnly
	g, diags := graph.Build(e.config, func(provider addr.Provider) (*client.Schema, hcl.Diagnostics) { return e.pool.Schema(ctx, provider) }, options)
	if e.options.Amend != nil && !diags.HasErrors() {
		e.options.Amend(g)
	}
	return g, diags
}

func (e *Engine) validGraph(ctx context.Context, orphans map[addr.Object]addr.ProviderConfig, validated bool) (*graph.Graph, hcl.Diagnostics) {
	g, diags := e.build(ctx, graph.Options{Orphans: orphans, Planning: true})
	if diags.HasErrors() || validated {
		return g, diags
	}
	return g, append(diags, e.newRun(ctx, g, eval.Options{Phase: eval.Validating}).Validate()...)
}

func (e *Engine) newRun(ctx context.Context, g *graph.Graph, values eval.Options) *lifecycle.Run {
	values.Dir, values.WorkingDir, values.Workspace = e.options.Dir, e.options.WorkingDir, e.options.Workspace
	values.PlanTime = cmp.Or(e.options.PlanTime, values.PlanTime)
	if values.Calls == nil && !values.Console {
		values.Calls = calls.NewLog()
	}
	return lifecycle.NewRun(ctx, lifecycle.Setup{
		Graph: g, Pool: e.pool, Parallelism: e.options.Parallelism, Observe: e.options.Observe, Evaluated: e.options.Evaluated, Values: values,
	})
}
