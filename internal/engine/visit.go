package engine

import (
	"context"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Visit lets the caller make calls of its own about an object, which need not be in the state.
type Visit struct {
	Addr   addr.Object
	Object *state.Object
	// Do is given the object's provider, configured, and the object in that provider's current schema.
	Do func(configured client.Provider, object client.Object)
}

// Visit configures the providers of some objects, with resources as they are stored, and makes the visits,
// several at once. It leaves out those whose provider fails, and reads no object by itself.
func (e *Engine) Visit(ctx context.Context, stored *state.State, inputs map[string]config.Input, visits []Visit) hcl.Diagnostics {
	defer e.endCommand()
	if diags := e.missingInputs(inputs); diags.HasErrors() {
		return diags
	}
	visited := map[addr.Object]addr.ProviderConfig{}
	for _, visit := range visits {
		visited[visit.Addr] = visit.Object.Provider
	}
	g, diags := e.build(ctx, graph.Options{Orphans: visited}) // their blocks may be gone
	if diags.HasErrors() {
		return diags
	}
	selected := make(graph.Selection, len(g.Nodes))
	for _, provider := range visited {
		g.Select(selected, g.Provider(provider))
	}
	run := e.newRun(ctx, g, eval.Options{Phase: eval.Planning, FromState: true, PlanTime: time.Now().UTC(), Inputs: inputs})
	run.Recall(stored, selected, true)
	run.Each(len(visits), func(index int) bool {
		visit := visits[index]
		if _, accepted := e.pool.Configuration(visit.Object.Provider); !accepted {
			return false
		}
		return run.Try(&visit.Addr, func() hcl.Diagnostics {
			object, diags := run.OpenStored(visit.Addr, visit.Object)
			if !diags.HasErrors() {
				visit.Do(e.pool.Configured(visit.Object.Provider), object.Object)
			}
			return diags
		})
	})
	run.CloseEphemerals()
	return run.Problems.Sorted()
}
