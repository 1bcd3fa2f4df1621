// Package driver plans, applies and imports, on the engine or through a real CLI. Both answer in the
// engine's types, so that one body of code judges either.
package driver

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Driver keeps no state between calls: each is given the one to start from.
type Driver interface {
	// Plan returns no plan with errors.
	Plan(ctx context.Context, job Job) (*Plan, Diagnostics)
	// Apply returns what exists afterwards, even with errors.
	Apply(ctx context.Context, p *Plan) (*state.State, Diagnostics)
	// Import returns no state with errors.
	Import(ctx context.Context, job Job, to addr.Instance, id string) (*state.State, Diagnostics)
	// with returns the driver with one more provider.
	with(name string, provider *Provider) Driver
}

// Job is what a command works on.
type Job struct {
	Config      *config.Config
	Variables   map[string]cty.Value
	State       *state.State
	Mode        plan.Mode // Normal or Destroy
	SkipRefresh bool
	// Validated says that the configuration, or one that differs only in what is unknown, has been planned.
	Validated bool
	Listener  Listener // may be nil
	// Record, unless it is nil, gets the trace of each command that runs on the engine.
	Record func(workspace.Trace)
}

// Plan is a plan that its driver can apply.
type Plan struct {
	*plan.Plan
	Job   Job
	saved []byte // the CLI's plan file
	whole *Plan  // with what an Echo added
}

// IsByCLI reports whether Terraform or OpenTofu made the plan.
func (p *Plan) IsByCLI() bool { return p.saved != nil }
