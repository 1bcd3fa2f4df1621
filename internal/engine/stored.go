package engine

import (
	"context"
	"maps"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Import returns the state with an existing remote object at an address.
func (e *Engine) Import(ctx context.Context, stored *state.State, inputs map[string]config.Input, to addr.Instance, id string) (*state.State, hcl.Diagnostics) {
	defer e.endCommand()
	if diags := e.missingInputs(inputs); diags.HasErrors() {
		return nil, diags
	}
	g, diags := e.build(ctx, graph.Options{})
	if diags.HasErrors() {
		return nil, diags
	}
	n := g.Resource(to.Config())
	switch {
	case to.Mode != addr.Managed:
		return nil, problem.Error("Invalid import address", nil, "%s is not a managed resource, so it has no object to import.", to)
	case n == nil:
		return nil, problem.Error("Configuration for import target does not exist", nil,
			"No block declares %s. Write one first, such as:\n\nresource %q %q {}", to, to.Type, to.Name)
	case n.Schema == nil:
		return nil, n.Problems
	case stored.Objects[to.Current()] != nil:
		return nil, problem.Error("Resource already managed by Plumb", nil, "The state has an object at %s. To replace it with another, first forget it with `plumb state rm`.", to)
	}
	// The block's own arguments may still be missing: people fill them in from what they import.
	selected := make(graph.Selection, len(g.Nodes))
	g.Select(selected, n)
	values := eval.Options{Phase: eval.Planning, FromState: true, PlanTime: time.Now().UTC(), Inputs: inputs}
	run := e.newRun(ctx, g, values)
	run.Recall(stored, selected, true)
	imported := stored.Clone()
	if !run.Problems.Sorted().HasErrors() {
		run.Try(to, func() hcl.Diagnostics { return adopt(run, n, imported, to, id) })
	}
	run.CloseEphemerals()
	if diags = run.Problems.Sorted(); diags.HasErrors() {
		return nil, diags
	}
	// An output that cannot be computed yet keeps its value, and is for the next plan to report.
	run = e.newRun(ctx, g, values)
	run.Recall(imported, g.Targeted(nil, nil), false)
	maps.DeleteFunc(imported.Outputs, func(name string, _ state.Output) bool { return e.config.Root.Outputs[name] == nil })
	run.StoreOutputs(imported)
	return imported, diags
}

func adopt(run *lifecycle.Run, n *graph.Node, s *state.State, to addr.Instance, id string) hcl.Diagnostics {
	scope, bindings := run.Instance(to)
	if scope == nil {
		return problem.Error("Configuration for import target does not exist", nil,
			"%s is not among the known instances of its block. Check its keys against count and for_each.", to)
	}
	i := run.Declared(n, scope, bindings)
	o, diags := i.Import(cty.StringVal(id))
	object, failures := i.Store(o)
	if object != nil {
		object.Dependencies = nil // the next plan finds them
	}
	s.Apply(state.Edit{Addr: i.Addr, Object: object})
	return append(diags, failures...)
}

// Console returns a function that evaluates expressions in the root module, with resources as they
// are stored. It works until the engine is closed.
func (e *Engine) Console(ctx context.Context, stored *state.State, inputs map[string]config.Input) (func(hcl.Expression) (cty.Value, hcl.Diagnostics), hcl.Diagnostics) {
	g, diags := e.build(ctx, graph.Options{})
	if diags.HasErrors() {
		return nil, diags
	}
	run := e.newRun(ctx, g, eval.Options{Phase: eval.Planning, FromState: true, Console: true, Inputs: inputs})
	run.Recall(stored, g.Targeted(nil, nil), false)
	return func(expression hcl.Expression) (v cty.Value, diags hcl.Diagnostics) {
		v = cty.DynamicVal
		diags = problem.Guard(expression.Range(), func() (diags hcl.Diagnostics) {
			v, diags = run.Root().Expr(g.Expr(expression), eval.Bindings{})
			return diags
		})
		return v, diags
	}, run.Problems.Sorted()
}
