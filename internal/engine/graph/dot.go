package graph

import (
	"fmt"
	"slices"
	"strings"
)

// DOT draws the graph for Graphviz; an arrow points at what is needed. Unless full, it has only the
// resources. With cycles, the arrows within a cycle are red.
func (g *Graph) DOT(full, cycles bool) string {
	component := make([]int, len(g.Nodes))
	for i, members := range g.Needs.Components() {
		for _, id := range members {
			component[id] = i
		}
	}
	var text strings.Builder
	text.WriteString("digraph G {\n  rankdir = \"RL\";\n  node [shape = rect, fontname = \"sans-serif\"];\n")
	shown := slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return !full && n.Kind != Resource })
	for _, n := range shown {
		fmt.Fprintf(&text, "  %s [shape = %s];\n", quoteDOT(n.String()), shapes[n.Kind])
	}
	for _, n := range shown {
		needed := g.Needs[n.ID]
		if !full {
			needed = g.nearestResources(n)
		}
		for _, id := range needed {
			style := ""
			if cycles && component[id] == component[n.ID] {
				style = ` [color = "red", penwidth = 2]`
			}
			fmt.Fprintf(&text, "  %s -> %s%s;\n", quoteDOT(n.String()), quoteDOT(g.Nodes[id].String()), style)
		}
	}
	return text.String() + "}\n"
}

var shapes = map[Kind]string{
	Resource: "rect", Provider: "diamond", Variable: "note", Local: "ellipse", Output: "note", Check: "hexagon", Expand: "folder", Close: "folder",
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quoteDOT(text string) string { return `"` + dotEscapes.Replace(text) + `"` }

// nearestResources returns the resources that n needs with no other resource between.
func (g *Graph) nearestResources(n *Node) []int {
	var found []int
	seen := map[int]bool{}
	for queue := slices.Clone(g.Needs[n.ID]); len(queue) > 0; queue = queue[1:] {
		switch id := queue[0]; {
		case seen[id]:
		case g.Nodes[id].Kind == Resource:
			found, seen[id] = append(found, id), true
		default:
			queue, seen[id] = append(queue, g.Needs[id]...), true
		}
	}
	slices.Sort(found)
	return found
}
