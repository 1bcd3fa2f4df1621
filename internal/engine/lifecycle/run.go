// Package lifecycle takes one resource instance through its provider, and holds the provider to the
// contract at each step. Planning and applying are both made of these steps.
package lifecycle

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/dag"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/redact"
)

// Setup is what a run is made from.
type Setup struct {
	Graph       *graph.Graph
	Pool        *providers.Pool
	Parallelism int
	Observe     func(plan.Event) // may be nil
	Evaluated   func(Evaluated)  // for the nodes that are only evaluated
	Values      eval.Options
}

// Run is one walk over the graph.
type Run struct {
	*eval.Evaluator
	Problems problem.List
	Secrets  *redact.Redactor // all that the run has met

	setup     Setup
	interrupt context.Context
	calls     context.Context // outlives an interrupt, because an unanswered call may leave an object unknown
	slots     chan struct{}
	observing sync.Mutex // also guards closers
	closers   []func()
	importIDs sync.Map // by addr.Instance, the texts of its sensitive import identifier
	keepOpen  bool     // the caller closes the ephemeral resources
}

// NewRun prepares a walk. When ctx ends, providers are asked to stop, and nothing more is started.
func NewRun(ctx context.Context, setup Setup) *Run {
	r := &Run{Secrets: redact.New(), setup: setup, interrupt: ctx, calls: context.WithoutCancel(ctx), slots: make(chan struct{}, setup.Parallelism)}
	setup.Values.Functions = r.functions
	r.Evaluator = eval.New(setup.Graph, setup.Values)
	r.noteVariables()
	return r
}

// Walk visits the parts of needs, each after those that it needs have succeeded.
func (r *Run) Walk(needs dag.Graph, visit func(part int) bool) {
	stopped := make(chan struct{})
	spare := context.AfterFunc(r.interrupt, func() {
		defer close(stopped)
		r.setup.Pool.Stop(r.calls)
	})
	needs.Walk(r.interrupt, r.setup.Parallelism, visit)
	if !r.keepOpen {
		r.CloseEphemerals()
	}
	if !spare() {
		<-stopped
		r.Problems.Add(problem.Error("Operation cancelled", nil, "Plumb was interrupted, and started nothing more. What had finished is recorded."))
	}
}

// Try does some work, keeps its diagnostics, and reports whether it succeeded.
func (r *Run) Try(subject fmt.Stringer, work func() hcl.Diagnostics) bool {
	return r.Problems.Add(problem.Redact(r.Secrets, problem.Guard(subject, work)))
}

// Each does count pieces of work, sharing the run's parallelism with other callers. It reports
// whether all were done and succeeded.
func (r *Run) Each(count int, work func(i int) bool) bool {
	var next, succeeded atomic.Int64
	worker := func() {
		for r.interrupt.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			r.slots <- struct{}{}
			if r.interrupt.Err() == nil && work(i) {
				succeeded.Add(1)
			}
			<-r.slots
		}
	}
	var others sync.WaitGroup
	for range min(count, r.setup.Parallelism) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
	return succeeded.Load() == int64(count)
}

// Compute visits a node that has nothing in the state, and reports whether it succeeded.
func (r *Run) Compute(n *graph.Node) bool {
	if n.EvaluateOnly {
		return r.evaluateOnly(n)
	}
	if n.IsEphemeral() {
		return r.eachInstance(n, (*Instance).open)
	}
	return r.Try(n, func() hcl.Diagnostics {
		if n.Kind == graph.Provider {
			return problem.About(n, r.provider(n))
		}
		return r.Visit(n)
	})
}

func (r *Run) observe(event plan.Event) {
	if r.setup.Observe != nil {
		r.observing.Lock()
		defer r.observing.Unlock()
		r.setup.Observe(event)
	}
}
