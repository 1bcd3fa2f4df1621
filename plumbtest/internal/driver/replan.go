package driver

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/hcl/v2"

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

// Replanner returns one whose plans start from the refreshed state of p, and all have the same plantimestamp.
func (e Engine) Replanner(p *Plan) *Replanner {
	r := &Replanner{engine: e, job: Job{Config: p.Job.Config, Variables: p.Job.Variables, State: p.Prior, Validated: true}}
	options := e.options()
	options.KeepProviders = true
	options.PlanTime = cmp.Or(p.Time, time.Now().UTC())
	options.Amend = func(g *graph.Graph) { r.amend(g) }
	r.engine.shared = workspace.New(options)
	return r
}

// Plan makes a plan, of the graph as amend leaves it.
func (r *Replanner) Plan(ctx context.Context, refresh bool, amend func(*graph.Graph)) (*Plan, hcl.Diagnostics) {
	r.amend, r.job.SkipRefresh = amend, !refresh
	p, trace := r.engine.Plan(ctx, r.job)
	if trace.Failed() {
		r.Close() // a provider may have crashed
	}
	return p, trace.Diagnostics
}

// Close ends the providers. A later plan starts them again.
func (r *Replanner) Close() { r.engine.shared.Close() }
