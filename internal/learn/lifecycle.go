package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// stepError is a configuration of a lifecycle that could not be applied, or that then planned a change.
type stepError struct {
	error
	step  int
	calls []*workspace.Call // of the command that failed
	plan  *plan.Plan        // that should have been empty
}

// lifecycle applies each configuration, sees that nothing is left to plan, and destroys all. settings is the body of the provider block.
func (b build) lifecycle(ctx context.Context, settings string, steps []string) ([]finding.Leftover, error) {
	source, err := tfaddr.ParseProviderSource(b.provider.Address)
	if err != nil {
		return nil, err
	}
	w := workspace.New(workspace.Options{
		Options: engine.Options{
			Parallelism: 1, KeepProviders: true,
			Providers: func(context.Context, addr.Provider) (client.Factory, error) { return b.start, nil },
		},
		CommonFiles: map[string]string{"provider.tf": fmt.Sprintf("%sprovider %q {\n%s}\n", repro.Requirements(source), source.Type, settings)},
	})
	defer w.Close()
	for i, step := range steps {
		if failure := apply(ctx, w, step); failure != nil {
			failure.step, err = i, failure
			break
		}
	}
	undestroyed := failureOf(w.Destroy(ctx, false))
	var left []finding.Leftover
	for _, object := range w.Objects() {
		left = append(left, finding.Leftover{Type: object.Type, ID: object.ID, Reason: fmt.Sprint("it could not be destroyed: ", undestroyed)})
	}
	return left, cmp.Or(err, undestroyed)
}

func apply(ctx context.Context, w *workspace.Workspace, configuration string) *stepError {
	trace := workspace.Trace{Diagnostics: w.Load(map[string]string{workspace.TrialFile: configuration})}
	var planned *plan.Plan
	if failureOf(trace) == nil {
		planned, trace = w.Plan(ctx, engine.PlanOptions{SkipRefresh: true}) // the step before has just read all
	}
	if failureOf(trace) == nil {
		trace = w.Apply(ctx, planned)
	}
	if failureOf(trace) == nil {
		planned, trace = w.Plan(ctx, engine.PlanOptions{})
	}
	switch err := failureOf(trace); {
	case err != nil:
		return &stepError{error: err, calls: trace.Calls}
	case !planned.Empty():
		return &stepError{error: errors.New("the plan after an apply is not empty"), plan: planned}
	}
	return nil
}

func failureOf(trace workspace.Trace) error {
	if trace.Diagnostics.HasErrors() {
		return errors.New(workspace.Describe(trace.Diagnostics))
	}
	return nil
}
