package graph

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// traceAncestry finds each resource's Dependencies.
func (g *Graph) traceAncestry() {
	var resources []*Node
	names := make([]string, len(g.Nodes))
	for _, n := range g.Nodes {
		if n.hasObjects() {
			resources, names[n.ID] = append(resources, n), n.String()
		}
	}
	slices.SortFunc(resources, func(a, b *Node) int { return cmp.Compare(names[a.ID], names[b.ID]) })
	rank := make([]int32, len(g.Nodes))
	for i, n := range resources {
		rank[n.ID] = int32(i)
	}

	// reached holds the sorted ranks of the resources at or before each node.
	reached := make([][]int32, len(g.Nodes))
	for _, n := range g.order {
		before := union(g.Needs[n.ID], reached)
		if n.hasObjects() {
			for _, i := range before {
				n.Dependencies = append(n.Dependencies, resources[i].Block)
			}
			at, _ := slices.BinarySearch(before, rank[n.ID])
			before = slices.Insert(slices.Clip(before), at, rank[n.ID])
		}
		reached[n.ID] = before
	}
}

// CreateFirst returns, by ID, the nodes that declare create_before_destroy and all that those need.
// Otherwise the old object of one could be neither destroyed before nor after that of the other.
func (g *Graph) CreateFirst(among Selection) Selection {
	s := make(Selection, len(g.Nodes))
	for _, n := range g.Nodes {
		if among[n.ID] && n.Kind == Resource && n.Resource.CreateBeforeDestroy {
			g.Select(s, n)
		}
	}
	return s
}

// union merges the chosen sets. It shares the memory of a sole set that is not empty.
func union(chosen []int, sets [][]int32) []int32 {
	var merged []int32
	parts := 0
	for _, id := range chosen {
		if len(sets[id]) == 0 {
			continue
		}
		if parts++; parts == 1 {
			merged = slices.Clip(sets[id])
		} else {
			merged = append(merged, sets[id]...)
		}
	}
	if parts > 1 {
		slices.Sort(merged)
		merged = slices.Clone(slices.Compact(merged))
	}
	return merged
}

// Selection says, by ID, which nodes a run visits.
type Selection []bool

// Select adds the node and all that it needs.
func (g *Graph) Select(s Selection, n *Node) {
	if !s[n.ID] {
		s[n.ID] = true
		for _, id := range g.Needs[n.ID] {
			g.Select(s, g.Nodes[id])
		}
	}
}

// Targeted selects the resources that the targets cover, the nodes in also, what those need, and the
// root outputs that are made of selected resources alone. Without targets it selects everything.
func (g *Graph) Targeted(targets []addr.Target, also []*Node) Selection {
	s := make(Selection, len(g.Nodes))
	for _, n := range g.Nodes {
		if len(targets) == 0 || n.IsTarget(targets) {
			g.Select(s, n)
		}
	}
	for _, n := range also {
		g.Select(s, n)
	}
	usesSelected, usesOther := make([]bool, len(g.Nodes)), make([]bool, len(g.Nodes))
	for _, n := range g.order {
		if n.hasObjects() {
			usesSelected[n.ID], usesOther[n.ID] = s[n.ID], !s[n.ID]
		}
		for _, id := range g.Needs[n.ID] {
			usesSelected[n.ID] = usesSelected[n.ID] || usesSelected[id]
			usesOther[n.ID] = usesOther[n.ID] || usesOther[id]
		}
		if n.Kind == Output && n.Module.Call == nil && usesSelected[n.ID] && !usesOther[n.ID] {
			g.Select(s, n)
		}
	}
	return s
}

// IsTarget reports whether a target names this resource, one of its instances or a module around it.
func (n *Node) IsTarget(targets []addr.Target) bool {
	return n.Kind == Resource && slices.ContainsFunc(targets, func(t addr.Target) bool { return t.Covers(n.Resource.Addr) })
}

// Awaited returns the managed resources whose pending changes put off the read of a data source:
// those that it refers to directly or names in depends_on, as may the modules around it. One with
// conditions awaits all of its dependencies.
func (g *Graph) Awaited(data *Node) []addr.ConfigResource {
	if len(data.Preconditions)+len(data.Postconditions) > 0 {
		return data.Dependencies
	}
	var awaited []addr.ConfigResource
	seen := map[*Node]bool{}
	var reach func(n *Node, onward bool)
	reach = func(n *Node, onward bool) {
		if n.hasObjects() {
			awaited = append(awaited, n.Block)
		}
		if (onward || n.Kind != Resource) && !seen[n] {
			seen[n] = true
			for _, id := range g.Needs[n.ID] {
				reach(g.Nodes[id], true)
			}
		}
	}
	for _, edge := range data.Edges {
		if edge.Cause == DependsOn || edge.To.Kind == Resource {
			reach(edge.To, false)
		}
	}
	for m := data.Module; m.Call != nil; m = m.Parent {
		for _, edge := range g.Named(m.Path, Expand, "").Edges {
			if edge.Cause == DependsOn {
				reach(edge.To, false)
			}
		}
	}
	return awaited
}
