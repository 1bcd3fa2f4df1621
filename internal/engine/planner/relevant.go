package planner

import (
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

// relevant lists the attributes that the changing resources and outputs refer to, directly or not.
func (p *planner) relevant() []plan.Attribute {
	type place struct {
		node *graph.Node
		key  addr.Key
		path string
	}
	var attributes []plan.Attribute
	listed, followed := map[place]bool{}, make([]bool, len(p.Graph.Nodes))
	var follow func(n *graph.Node)
	follow = func(n *graph.Node) {
		if n == nil || followed[n.ID] {
			return
		}
		followed[n.ID] = true
		for _, edge := range n.Edges {
			if edge.Cause == graph.Reference || n.Kind == graph.Close && edge.To.Kind == graph.Output {
				follow(edge.To)
			}
			if edge.Cause != graph.Reference || edge.To.Kind != graph.Resource || edge.To.IsEphemeral() {
				continue
			}
			path := ctyvalue.PathOf(edge.Rest)
			if at := (place{edge.To, edge.Key, schema.FormatPath(path)}); !listed[at] {
				listed[at] = true
				for _, s := range p.Scopes(edge.To.Module) {
					resource := addr.AbsResource{Module: s.Addr, Resource: edge.To.Resource.Addr.Resource}
					attributes = append(attributes, plan.Attribute{Instance: resource.Instance(edge.Key), Path: path})
				}
			}
		}
	}
	for _, c := range p.plan.Changes {
		if c.Action != plan.NoOp {
			follow(p.Graph.Resource(c.Addr.Config()))
		}
	}
	for _, o := range p.plan.Outputs {
		if o.Action != plan.NoOp {
			follow(p.Graph.Named("", graph.Output, o.Name))
		}
	}
	return attributes
}
