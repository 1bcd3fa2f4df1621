package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const dotHeader = "digraph G {\n  rankdir = \"RL\";\n  node [shape = rect, fontname = \"sans-serif\"];\n"

// FullDOT draws every node for Graphviz; an arrow points at what is needed. With cycles, the arrows
// within a cycle are red.
func (g *Graph) FullDOT(cycles bool) string {
	component := make([]int, len(g.Nodes))
	for i, members := range g.Needs.Components() {
		for _, id := range members {
			component[id] = i
		}
	}
	var text strings.Builder
	text.WriteString(dotHeader)
	for _, n := range g.Nodes {
		fmt.Fprintf(&text, "  %s [shape = %s];\n", quoteDOT(n.String()), shapes[n.Kind])
	}
	for _, n := range g.Nodes {
		for _, id := range g.Needs[n.ID] {
			style := ""
			if cycles && component[id] == component[n.ID] {
				style = ` [color = "red", penwidth = 2]`
			}
			fmt.Fprintf(&text, "  %s -> %s%s;\n", quoteDOT(n.String()), quoteDOT(g.Nodes[id].String()), style)
		}
	}
	return text.String() + "}\n"
}

// ResourceDOT draws only the resources, with a cluster for each module, in the form that Terraform
// prints. It leaves out an arrow that others imply. The graph must have no cycle.
func (g *Graph) ResourceDOT() string {
	resources := slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return n.Kind != Resource })
	slices.SortFunc(resources, drawingOrder)
	var text strings.Builder
	text.WriteString(dotHeader)
	for i, n := range resources {
		module, indent := string(n.Module.Path), "  "
		if module != "" {
			indent = "    "
		}
		if module != "" && (i == 0 || resources[i-1].Module != n.Module) {
			fmt.Fprintf(&text, "  subgraph %s {\n    label = %s\n    fontname = \"sans-serif\"\n", quoteDOT("cluster_"+module), quoteDOT(module))
		}
		fmt.Fprintf(&text, "%s%s [label=%s];\n", indent, quoteDOT(n.String()), quoteDOT(n.LocalName()))
		if module != "" && (i == len(resources)-1 || resources[i+1].Module != n.Module) {
			text.WriteString("  }\n")
		}
	}
	for _, n := range resources {
		for _, needed := range g.directResources(n) {
			fmt.Fprintf(&text, "  %s -> %s;\n", quoteDOT(n.String()), quoteDOT(needed.String()))
		}
	}
	return text.String() + "}\n"
}

// drawingOrder sorts by module, and within one puts the data sources first.
func drawingOrder(a, b *Node) int {
	x, y := a.Block, b.Block
	return cmp.Or(cmp.Compare(x.Module, y.Module), cmp.Compare(x.Mode.String(), y.Mode.String()), cmp.Compare(x.Type, y.Type), cmp.Compare(x.Name, y.Name))
}

// directResources returns the resources that n needs, but for those that one of them needs too.
func (g *Graph) directResources(n *Node) []*Node {
	nearest := g.nearestResources(n)
	implied := map[addr.ConfigResource]bool{}
	for _, other := range nearest {
		for _, block := range other.Dependencies {
			implied[block] = true
		}
	}
	direct := slices.DeleteFunc(nearest, func(other *Node) bool { return implied[other.Block] })
	slices.SortFunc(direct, drawingOrder)
	return direct
}

var shapes = map[Kind]string{
	Resource: "rect", Provider: "diamond", Variable: "note", Local: "ellipse", Output: "note", Check: "hexagon", Action: "cds", Expand: "folder", Close: "folder",
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quoteDOT(text string) string { return `"` + dotEscapes.Replace(text) + `"` }

// nearestResources returns the resources that n needs with no other resource between.
func (g *Graph) nearestResources(n *Node) []*Node {
	var found []*Node
	seen := map[int]bool{}
	for queue := slices.Clone(g.Needs[n.ID]); len(queue) > 0; queue = queue[1:] {
		switch id := queue[0]; {
		case seen[id]:
		case g.Nodes[id].Kind == Resource:
			found, seen[id] = append(found, g.Nodes[id]), true
		default:
			queue, seen[id] = append(queue, g.Needs[id]...), true
		}
	}
	return found
}
