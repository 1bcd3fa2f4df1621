package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// cycle names every node of a component in the summary, as Terraform does, and shows one way round in the detail.
func (g *Graph) cycle(component []int) hcl.Diagnostics {
	slices.Sort(component)
	names := make([]string, len(component))
	for i, id := range component {
		names[i] = g.Nodes[id].String()
	}
	var steps strings.Builder
	loop := g.Needs.Loop(component[0], component)
	for i, id := range loop {
		from, to := g.Nodes[id], g.Nodes[loop[(i+1)%len(loop)]]
		edge := from.Edges[slices.IndexFunc(from.Edges, func(e Edge) bool { return e.To == to })]
		fmt.Fprintf(&steps, "  %s %s %s (%s:%d)\n", from, edge.verb(from), to, edge.Range.Filename, edge.Range.Start.Line)
	}
	return problem.Error("Cycle: "+strings.Join(names, ", "), nil,
		"Each of these waits for the next, so none can come first:\n\n%s\nRemove one of these links, for instance by moving what two blocks share into a third.", &steps)
}

func (e Edge) verb(from *Node) string {
	switch {
	case e.Cause == Reference:
		return "refers to"
	case e.Cause == DependsOn:
		return "has depends_on"
	case e.To.Kind == Provider:
		return "is managed by"
	case e.To.Kind == Expand && from.Kind != Close:
		return "is inside"
	}
	return "waits for"
}

// InstanceCycle reports whether a resource's references to itself leave no order for these instances,
// which are those of one module instance. A reference makes each instance wait for the one that it
// names, and for all if its key is computed or names none. So at most one instance may be waited for.
func (n *Node) InstanceCycle(module addr.ModuleInstance, keys []addr.Key) hcl.Diagnostics {
	if len(keys) < 2 {
		return nil
	}
	for _, edge := range n.SelfEdges {
		awaited := []addr.Key{n.SelfEdges[0].Key, edge.Key}
		if !slices.Contains(keys, edge.Key) {
			awaited = keys[:min(len(keys), mostInstancesNamed)]
		} else if awaited[0] == awaited[1] {
			continue
		}
		names := make([]string, len(awaited))
		for i, key := range awaited {
			names[i] = module.Prefix() + n.LocalName() + key.String()
		}
		return problem.Error("Cycle: "+strings.Join(names, ", "), nil,
			"At %s:%d, %s refers to its own instances, so each of them waits for another. In a provisioner or a postcondition, "+
				"write self for the instance at hand. Move what needs the other instances to a block of its own.", edge.Range.Filename, edge.Range.Start.Line, n.LocalName())
	}
	return nil
}

const mostInstancesNamed = 10
