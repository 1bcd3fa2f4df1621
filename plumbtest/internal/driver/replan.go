package driver

import (
	"context"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Replanner plans one job many times on the engine, each time with other values in it. The plans
// share their providers' instances, until Close.
type Replanner struct {
	engine Engine
	job    Job
	amend  func(*graph.Graph) // of the plan that is being made
}

// Replanner returns one for a job that has been planned. planTime is what plantimestamp returns.
func (e Engine) Replanner(ctx context.Context, job Job, planTime time.Time) *Replanner {
	r := &Replanner{engine: e, job: job}
	options := e.options(ctx)
	options.KeepProviders, options.Intercept = true, upgradeOnce()
	options.PlanTime, options.Amend = planTime, func(g *graph.Graph) { r.amend(g) }
	r.engine.shared = workspace.New(options)
	return r
}

// Plan makes a plan, of the graph as amend leaves it.
func (r *Replanner) Plan(ctx context.Context, refresh bool, amend func(*graph.Graph)) (*Plan, Diagnostics) {
	r.amend, r.job.SkipRefresh = amend, !refresh
	p, diags := r.engine.Plan(ctx, r.job)
	if diags.Failed() {
		r.Close() // a provider may have crashed
	}
	return p, diags
}

// Close ends the providers. A later plan starts them again.
func (r *Replanner) Close() { r.engine.shared.Close() }

// upgradeOnce remembers how each stored object was upgraded, as all the plans start from one state.
func upgradeOnce() client.Interceptor {
	type storedObject struct{ typeName, attributes, identity string }
	var upgraded sync.Map // client.Object by storedObject
	return func(ctx context.Context, call *client.Call, next client.Provider) {
		if call.Method != client.Upgrade || len(call.Source.JSON) == 0 {
			call.Send(ctx, next)
			return
		}
		key := storedObject{call.TypeName, string(call.Source.JSON), string(call.Source.Identity.JSON)}
		if object, found := upgraded.Load(key); found {
			call.Result = object.(client.Object)
			call.Result.Private = call.Source.Private
			return
		}
		call.Send(ctx, next)
		if len(call.Diagnostics) == 0 {
			upgraded.Store(key, call.Result)
		}
	}
}
