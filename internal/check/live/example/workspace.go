package example

import (
	"context"
	"fmt"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// NewWorkspace returns a workspace whose only provider is the one that is checked, and whose files need no
// terraform block. start must return a provider that is behind a ledger's guard. A ledger is not safe for
// concurrent use, so the workspace makes one call at a time.
func (e *Example) NewWorkspace(options workspace.Options, start func() (client.Provider, error)) *workspace.Workspace {
	options.Parallelism = 1
	options.CommonFiles = map[string]string{"requirements.tf": repro.Requirements(e.job.Source)}
	options.Providers = func(_ context.Context, provider addr.Provider) (client.Factory, error) {
		return func(context.Context, client.StartOptions) (client.Provider, error) { return start() }, e.refuseOther(provider)
	}
	return workspace.New(options)
}

func (e *Example) refuseOther(provider addr.Provider) error {
	if addr.Canonical(provider) != addr.Canonical(e.job.Source) {
		return fmt.Errorf("the check runs no provider but %s, and this needs %s", e.job.Source.ForDisplay(), provider.ForDisplay())
	}
	return nil
}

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
