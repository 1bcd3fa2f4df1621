// Package planner decides what must change for the state to match the configuration.
package planner

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/moves"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Request is what to plan.
type Request struct {
	Mode        plan.Mode
	Targets     []addr.Target
	Replace     []addr.Instance
	SkipRefresh bool

	Stored   *state.State                    // with its objects already moved
	Previous map[addr.Instance]addr.Instance // where they were
}

type planner struct {
	*lifecycle.Run
	Request
	stored   map[addr.ConfigResource][]addr.Object
	replace  map[addr.Instance]bool
	selected graph.Selection
	doomed   map[addr.Object]bool // what a destroy plan takes

	mu      sync.Mutex
	plan    *plan.Plan
	changes map[addr.Instance]*plan.Change // of current objects
	planned map[addr.AbsResource]bool      // whether any instance is updated or replaced
	pending map[addr.ConfigResource]map[addr.ModuleInstance]bool
}

// Plan walks the graph. The run gathers the diagnostics; with errors, the plan is not complete.
func Plan(run *lifecycle.Run, request Request) *plan.Plan {
	p := &planner{
		Run: run, Request: request, stored: map[addr.ConfigResource][]addr.Object{}, replace: map[addr.Instance]bool{},
		plan:    &plan.Plan{Mode: request.Mode, Time: run.PlanTime, Workspace: run.Workspace, Targets: request.Targets, Prior: request.Stored.Clone()},
		changes: map[addr.Instance]*plan.Change{}, planned: map[addr.AbsResource]bool{}, pending: map[addr.ConfigResource]map[addr.ModuleInstance]bool{},
	}
	for _, at := range p.Stored.Addresses() {
		p.stored[at.Config()] = append(p.stored[at.Config()], at)
	}
	for _, at := range p.Replace {
		p.replace[at] = true
	}
	if p.Problems.Add(moves.Targeted(p.Previous, p.targeted)) {
		p.walk()
		p.finish()
	}
	return p.plan
}

// walk visits the nodes, and after its provider each group of orphans that no node stands for.
func (p *planner) walk() {
	needs := slices.Clone(p.Graph.Needs)
	orphans := p.choose()
	groups := slices.Collect(maps.Keys(orphans))
	for _, provider := range groups {
		needs.Add(provider.ID)
	}
	p.Walk(needs, func(id int) bool {
		if id >= len(p.Graph.Nodes) {
			return p.orphans(orphans[groups[id-len(p.Graph.Nodes)]])
		}
		switch n := p.Graph.Nodes[id]; {
		case !p.selected[id]:
			return true
		case n.Kind == graph.Resource:
			return p.resource(n)
		default:
			return p.Compute(n)
		}
	})
}

func (p *planner) finish() {
	p.Problems.Add(moves.Validate(p.Evaluator))
	byAddress := func(a, b *plan.Change) int { return a.Addr.Compare(b.Addr) }
	slices.SortFunc(p.plan.Changes, byAddress)
	slices.SortFunc(p.plan.Drift, byAddress)
	p.planOutputs()
	p.Problems.Add(forgetWarning(p.plan.Changes))
	if p.Mode != plan.Destroy {
		p.plan.Checks = p.Checks()
		p.plan.Relevant = p.relevant()
		p.plan.Moves = moves.Suggest(p.Graph, p.plan.Changes)
	}
}

// decide adds a change to the plan.
func (p *planner) decide(c *plan.Change) {
	if previous, moved := p.Previous[c.Addr.Instance]; moved {
		c.Previous = previous
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plan.Changes = append(p.plan.Changes, c)
	if c.Addr.Deposed == "" {
		p.changes[c.Addr.Instance] = c
		p.planned[c.Addr.AbsResource] = p.planned[c.Addr.AbsResource] || modifies(c)
	}
	if c.Action != plan.NoOp && p.Mode == plan.Normal {
		p.await(c.Addr)
	}
}

func modifies(c *plan.Change) bool { return c.Action == plan.Update || c.Action.IsReplace() }

// await notes that data sources which depend on the object cannot be read yet. The caller holds the lock.
func (p *planner) await(at addr.Object) {
	if at.Mode == addr.Data {
		return
	}
	if p.pending[at.Config()] == nil {
		p.pending[at.Config()] = map[addr.ModuleInstance]bool{}
	}
	p.pending[at.Config()][at.Module] = true
}

// keep puts an object in the plan's prior state, or takes it out if it is nil.
func (p *planner) keep(at addr.Object, object *state.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plan.Prior.Apply(state.Edit{Addr: at, Object: object})
}

// resource plans the declared instances of a block, and the stored objects that it no longer declares.
func (p *planner) resource(n *graph.Node) bool {
	var instances []*lifecycle.Instance
	var imports map[addr.Instance]string
	if !p.Try(n, func() (diags hcl.Diagnostics) {
		if diags = n.SelfReferences(); diags.HasErrors() {
			return diags
		}
		if instances, diags = p.Instances(n); diags.HasErrors() {
			return diags
		}
		var failures hcl.Diagnostics
		imports, failures = p.imports(n)
		return slices.Concat(diags, failures, p.incompleteReplace(n))
	}) {
		return false
	}
	narrowed := n.IsTarget(p.Targets) && p.Mode != plan.Destroy
	var orphans []addr.Object
	for _, at := range p.stored[n.Resource.Addr] {
		if (at.Deposed != "" || !p.declares(at.Instance)) && (!narrowed || p.targeted(at.Instance)) {
			orphans = append(orphans, at)
		}
	}
	var awaited []addr.ConfigResource
	if n.Resource.Addr.Mode == addr.Data {
		awaited = p.Graph.Awaited(n)
	}
	succeeded := p.Each(len(instances), func(index int) bool {
		i := instances[index]
		return p.Try(&i.Addr, func() hcl.Diagnostics {
			switch {
			case narrowed && !p.targeted(i.Addr.Instance):
				i.Recall(p.Stored)
				return nil
			case i.Addr.Mode == addr.Managed:
				return p.managed(i, imports[i.Addr.Instance])
			case n.Resource.Check != nil:
				return i.Scope.FailCheck(n, p.data(i, awaited))
			}
			return p.data(i, awaited)
		})
	})
	return p.orphans(orphans) && succeeded
}

func (p *planner) declares(at addr.Instance) bool {
	s := p.Scope(at.Module)
	if s == nil {
		return false
	}
	_, declared := s.Instance(at.Resource, at.Key)
	return declared
}
