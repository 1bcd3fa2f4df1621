// Package driver plans, applies and imports, on the engine or through a real CLI. Both answer in the
// engine's types, so that one body of code judges either.
package driver

import (
	"context"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Driver keeps no state between calls: each is given the one to start from.
type Driver interface {
	// After an error, the plan is of no use.
	Plan(ctx context.Context, job Job) (*Plan, workspace.Trace)
	// Apply returns what exists afterwards, even with errors.
	Apply(ctx context.Context, p *Plan) (*state.State, workspace.Trace)
	// Import returns the state with one more object.
	Import(ctx context.Context, job Job, to addr.Instance, id string) (*state.State, workspace.Trace)
	// Function finds a provider's function by its whole name. It works until end is called.
	Function(name string) (f function.Function, end func() error, err error)
	// Identities returns an [Unsupported] error if the driver knows no resource identities.
	Identities() error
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
	// NeedsArguments asks that a trace have the calls that validate, even under a CLI, where that takes extra work.
	// They show a block's write-only arguments, which no plan or state does.
	NeedsArguments bool
}

// amend returns the job with its configuration's files edited.
func (job Job) amend(edit func(files map[string]string)) (Job, error) {
	files := workspace.Files(job.Config)
	edit(files)
	amended, diags := workspace.Parse(files)
	if diags.HasErrors() {
		return job, diags
	}
	job.Config = amended
	return job, nil
}

const cannotAmend = "plumbtest cannot add to the configuration"

// Plan is a plan that its driver can apply.
type Plan struct {
	*plan.Plan
	Job   Job
	saved []byte // the CLI's plan file
	whole *Plan  // with what an Echo added
}

// IsByCLI reports whether Terraform or OpenTofu made the plan.
func (p *Plan) IsByCLI() bool { return p.saved != nil }

// Unsupported says what a CLI cannot do. It skips the rest of a test.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }
