// Package planner decides what must change for the state to match the configuration.
package planner

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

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
	SkipRefresh bool // always, to destroy: the state is refreshed by a plan of its own
	SkipImports bool

	Stored   *state.State                    // with its objects already moved
	Previous map[addr.Instance]addr.Instance // where they were
}

type planner struct {
	*lifecycle.Run
	Request
	stored      map[addr.ConfigResource][]addr.Object
	replace     map[addr.Instance]bool
	selected    graph.Selection
	createFirst graph.Selection
	doomed      map[addr.Object]bool // what a destroy plan takes

	mu      sync.Mutex
	plan    *plan.Plan
	changes map[addr.Instance]*plan.Change                       // of current objects
	planned map[addr.AbsResource]bool                            // whether any instance is updated or replaced
	pending map[addr.ConfigResource]map[addr.ModuleInstance]bool // where there are changes for data sources to await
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
	p.NoteState(p.Stored)
	p.walk()
	p.finish()
	return p.plan
}

// walk visits the nodes, and after its provider each group of orphans that no node stands for.
func (p *planner) walk() {
	needs := slices.Clone(p.Graph.Needs)
	orphans := p.choose()
	groups := slices.DeleteFunc(slices.Collect(maps.Keys(orphans)), func(n *graph.Node) bool { return n.Kind == graph.Orphan })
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
		case n.Kind == graph.Orphan:
			return p.orphans(orphans[n])
		case n.IsStored():
			return p.resource(n)
		default:
			return p.Compute(n)
		}
	})
}

func (p *planner) finish() {
	byAddress := func(a, b *plan.Change) int { return a.Addr.Compare(b.Addr) }
	slices.SortFunc(p.plan.Changes, byAddress)
	slices.SortFunc(p.plan.Drift, byAddress)
	p.planOutputs()
	p.Problems.Add(forgetWarning(p.plan.Changes))
	p.plan.Relevant = p.relevant()
	p.plan.UpdatesMetadata = p.Mode == plan.RefreshOnly && p.updatesMetadata()
	if p.Mode != plan.Destroy {
		p.plan.Checks = p.Checks()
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
	if block := c.Addr.Config(); c.Action != plan.NoOp && c.Addr.Mode == addr.Managed {
		if p.pending[block] == nil {
			p.pending[block] = map[addr.ModuleInstance]bool{}
		}
		p.pending[block][c.Addr.Module] = true
	}
}

func modifies(c *plan.Change) bool { return c.Action == plan.Update || c.Action.IsReplace() }

// keep puts an object in the plan's prior state, or takes it out if it is nil.
func (p *planner) keep(at addr.Object, object *state.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plan.Prior.Apply(state.Edit{Addr: at, Object: object})
}

// resource plans the declared instances of a block, and the stored objects that it no longer declares.
func (p *planner) resource(n *graph.Node) bool {
	var instances []*lifecycle.Instance
	var imports map[addr.Instance]cty.Value
	if !p.Try(n, func() (diags hcl.Diagnostics) {
		if diags = n.SelfReferences(n.Count, n.ForEach); diags.HasErrors() {
			return diags
		}
		if instances, diags = p.Instances(n); diags.HasErrors() {
			return diags
		}
		if len(instances) > 0 {
			diags = append(diags, n.SelfReferences(&graph.Expr{Uses: n.Body.Uses})...)
		}
		var failures hcl.Diagnostics
		if p.Mode == plan.Normal && !p.SkipImports {
			imports, failures = p.Imports(n)
		} else {
			_, _ = p.Imports(n) // nothing is imported, but a sensitive identifier is still to be hidden
		}
		return slices.Concat(diags, failures, p.incompleteReplace(n))
	}) {
		return false
	}
	// What a target depends on is planned whole, but of the target itself only the instances named.
	narrowed := n.IsTarget(p.Targets)
	leftOut := func(at addr.Object) bool {
		return (narrowed || at.Deposed != "") && !p.targeted(at.Instance) && !p.doomed[at]
	}
	var orphans []addr.Object
	for _, at := range p.stored[n.Resource.Addr] {
		orphaned := at.Deposed != "" || !p.declares(at.Instance)
		if orphaned && !leftOut(at) {
			orphans = append(orphans, at)
		}
		if leftOut(at) || orphaned && p.Mode == plan.RefreshOnly && at.Mode == addr.Managed {
			p.Linger(n, at, p.Stored)
		}
	}
	var awaited []addr.ConfigResource
	if n.Resource.Addr.Mode == addr.Data {
		awaited = p.Graph.Awaited(n)
	}
	succeeded := p.Each(len(instances), func(index int) bool {
		i := instances[index]
		i.CreatesFirst = p.createFirst[n.ID]
		return p.Try(&i.Addr, func() hcl.Diagnostics {
			switch {
			case leftOut(i.Addr):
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
	s, _ := p.Instance(at)
	return s != nil
}
