package planner

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

func (p *planner) targeted(at addr.Instance) bool { return addr.Targeted(p.Targets, at) }

// choose selects the nodes to visit. It returns the objects to plan whose block is gone, by the node
// that stands for them or else by provider.
func (p *planner) choose() map[*graph.Node][]addr.Object {
	if p.Mode == plan.Destroy {
		p.doom()
	}
	orphans := map[*graph.Node][]addr.Object{}
	var also []*graph.Node
	for block, objects := range p.stored {
		n := p.Graph.Resource(block)
		for _, at := range objects {
			switch {
			case n != nil && p.doomed[at]:
				also = append(also, n)
			case n != nil || !p.doomed[at] && !p.targeted(at.Instance):
			case at.Mode == addr.Data:
				p.keep(at, nil)
			default:
				holder := cmp.Or(p.Graph.Orphan(block), p.Graph.Provider(p.Stored.Objects[at].Provider))
				orphans[holder], also = append(orphans[holder], at), append(also, holder)
			}
		}
	}
	p.selected = p.Graph.Targeted(p.Targets, also)
	for _, n := range p.Graph.Nodes {
		if n.Kind == graph.Orphan && p.selected[n.ID] && orphans[n] == nil { // a target needs its module
			orphans[n] = p.stored[n.Block]
		}
	}
	p.createFirst = p.Graph.CreateFirst(p.selected)
	if p.Mode == plan.Destroy {
		p.dropIdle(orphans)
	}
	return orphans
}

// dropIdle leaves out the providers and ephemeral resources that no stored object needs. What they
// connect to may be gone already, and must not stand in the way of destroying the rest.
func (p *planner) dropIdle(orphans map[*graph.Node][]addr.Object) {
	needed := make(graph.Selection, len(p.Graph.Nodes))
	for holder := range orphans {
		p.Graph.Select(needed, holder)
	}
	for block := range p.stored {
		if n := p.Graph.Resource(block); n != nil && block.Mode == addr.Managed && p.selected[n.ID] {
			p.Graph.Select(needed, p.Graph.Provider(n.ProviderAddr))
		}
	}
	for _, n := range p.Graph.Nodes {
		if (n.Kind == graph.Provider || n.IsEphemeral()) && !needed[n.ID] {
			p.selected[n.ID] = false
		}
	}
}

// doom finds what a destroy plan takes: the targets, and all that depends on them.
func (p *planner) doom() {
	p.doomed = map[addr.Object]bool{}
	dependents := map[addr.ConfigResource][]addr.Object{}
	var queue []addr.Object
	for at, stored := range p.Stored.Objects {
		if p.targeted(at.Instance) {
			queue = append(queue, at)
			continue
		}
		for _, dependency := range stored.Dependencies {
			dependents[dependency] = append(dependents[dependency], at)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if p.doomed[at] {
			continue
		}
		p.doomed[at] = true
		// One instance of a module does not depend on another.
		dependents[at.Config()] = slices.DeleteFunc(dependents[at.Config()], func(dependent addr.Object) bool {
			if dependent.Module != at.Module && dependent.Module.Module() == at.Module.Module() {
				return false
			}
			queue = append(queue, dependent)
			return true
		})
	}
}

// incompleteReplace warns of a -replace that names a whole resource where it takes one instance.
func (p *planner) incompleteReplace(n *graph.Node) (diags hcl.Diagnostics) {
	for _, at := range p.Replace {
		if at.Key == addr.NoKey && at.Config() == n.Resource.Addr && n.Resource.KeyKind() != addr.Single {
			diags = append(diags, problem.Warning("Incompletely-matched force-replace resource instance", nil,
				"-replace=%s replaces nothing, because the resource has count or for_each. Name each instance with its key.", at)...)
		}
	}
	return diags
}
