package example

import (
	"context"
	"errors"
	"fmt"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// NewWorkspace returns a workspace whose only provider is the one that is checked, and whose files need no
// terraform block. start must return a provider that is behind a ledger's guard. A ledger is not safe for
// concurrent use, so the workspace makes one call at a time.
func (e *Example) NewWorkspace(options workspace.Options, start func() client.Provider) *workspace.Workspace {
	options.Parallelism, options.Providers = 1, e.only(start)
	options.CommonFiles = map[string]string{"requirements.tf": repro.Requirements(e.job.Source)}
	return workspace.New(options)
}

// only gives an engine the provider that is checked, and refuses any other.
func (e *Example) only(start func() client.Provider) func(context.Context, addr.Provider) (client.Factory, error) {
	return func(_ context.Context, provider addr.Provider) (client.Factory, error) {
		if addr.Canonical(provider) != addr.Canonical(e.job.Source) {
			return nil, fmt.Errorf("the check runs no provider but %s, and this needs %s", e.job.Source.ForDisplay(), provider.ForDisplay())
		}
		return func(context.Context, client.StartOptions) (client.Provider, error) { return start(), nil }, nil
	}
}

// Validate returns the errors that terraform validate would find in an example, but for those that depend on
// unknown values. A crash is none: a trial will show it. The provider is neither configured nor closed.
func (e *Example) Validate(ctx context.Context, provider client.Provider) error {
	e.noteSecretValues()
	known := client.Intercept(unclosed{provider}, func(ctx context.Context, call *client.Call, next client.Provider) {
		e.noteSecrets(call)
		if call.Method.Validates() && call.Method != client.ValidateConfig && call.Config.IsWhollyKnown() {
			call.Send(ctx, next)
		}
		if call.Diagnostics.Has(client.Crashed, client.TimedOut) {
			call.Diagnostics = nil
		}
	})
	texts := files(e.declarations())
	texts["requirements.tf"] = repro.Requirements(e.job.Source)
	parsed, diags := workspace.Parse(texts)
	if !diags.HasErrors() {
		diags = engine.New(parsed, engine.Options{Dir: e.dir, Parallelism: 1, Providers: e.only(func() client.Provider { return known })}).Validate(ctx)
	}
	if diags.HasErrors() {
		return errors.New(e.describe(diags))
	}
	return nil
}

// unclosed is a provider that outlives the engine which uses it.
type unclosed struct{ client.Provider }

func (unclosed) Close() error { return nil }

// Destroy empties a workspace, and returns what it could not destroy. It first does without Read, which may be the broken part.
func Destroy(ctx context.Context, w *workspace.Workspace) []finding.Leftover {
	diags := w.Destroy(ctx, false).Diagnostics
	if diags.HasErrors() {
		w.Destroy(ctx, true) // the first attempt's errors say more
	}
	return leftovers(w, "it could not be destroyed: "+workspace.Describe(diags))
}

func leftovers(w *workspace.Workspace, reason string) (left []finding.Leftover) {
	for _, object := range w.Objects() {
		left = append(left, finding.Leftover{Type: object.Type, ID: object.ID, Reason: reason})
	}
	return left
}
