package unknowns

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/schema"
)

// site is a place in a configuration that can be made unknown.
type site struct {
	node  *graph.Node
	index int // among the sites of the node's body
	path  cty.Path
	level int
}

func sitesOf(n *graph.Node) (sites []site) {
	for index, s := range n.Body.Sites() {
		sites = append(sites, site{n, index, s.Path, s.Level})
	}
	return sites
}

// block returns the address of the site's block, as SkipUnknowns takes it.
func (s site) block() string {
	if s.node.Kind == graph.Provider {
		return s.node.Module.Path.Prefix() + "provider." + s.node.ProviderBlock.Local.Name
	}
	return s.node.String()
}

func (s site) String() string { return s.block() + "." + schema.FormatPath(s.path) }

// overlaps reports whether the site is at, inside or around a place such as module.m.edge_policy.p.routes.host.
func (s site) overlaps(place string) bool {
	names := s.block() + "."
	for _, step := range s.path {
		if attr, ok := step.(cty.GetAttrStep); ok {
			names += attr.Name + "."
		}
	}
	return strings.HasPrefix(names, place+".") || strings.HasPrefix(place+".", names)
}

func without(sites []site, places []string) []site {
	return slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return slices.ContainsFunc(places, s.overlaps) })
}

// replacing returns what passes the values of some sites through a function, in a new graph of the same configuration.
func replacing(sites []site, replace func(cty.Value) cty.Value) func(*graph.Graph) {
	chosen := map[string][]int{}
	for _, s := range sites {
		chosen[s.node.String()] = append(chosen[s.node.String()], s.index)
	}
	return func(g *graph.Graph) {
		for _, n := range g.Nodes {
			indexes := chosen[n.String()]
			if n.Body == nil || len(indexes) == 0 {
				continue
			}
			all := n.Body.Sites()
			for _, index := range indexes {
				all[index].Replace(replace)
			}
		}
	}
}

func makeUnknown(cty.Value) cty.Value { return cty.DynamicVal }

// resourceSites returns those in resources, data sources and ephemeral resources that may be unknown.
func resourceSites(g *graph.Graph) (sites []site) {
	known := mustBeKnown(g)
	for _, n := range g.Nodes {
		if n.Kind == graph.Resource && !known[n.ID] && n.ProviderAddr.Provider != addr.Builtin {
			sites = append(sites, sitesOf(n)...)
		}
	}
	return sites
}

// mustBeKnown selects the blocks whose unknown values would fail a plan through no fault of the provider.
// Terraform refuses an unknown count, for_each, import identifier or block label. An unknown provider argument is
// tried apart. And an unknown argument may plan a replacement, which prevent_destroy refuses.
func mustBeKnown(g *graph.Graph) graph.Selection {
	known := make(graph.Selection, len(g.Nodes))
	for _, n := range g.Nodes {
		if n.Kind == graph.Provider || n.Kind == graph.Resource && n.Resource.PreventDestroy {
			g.Select(known, n)
		}
		deciding := []*graph.Expr{n.Count, n.ForEach}
		for _, block := range n.Imports {
			deciding = append(deciding, block.ID, block.ForEach)
		}
		mayLabel := n.Schema != nil && hasLabelledBlocks(n.Schema.Object) // any reference may end up in a label
		for _, edge := range n.Edges {
			hasEdge := func(e *graph.Expr) bool { return e != nil && e.Range().Overlaps(edge.Range) }
			if mayLabel || slices.ContainsFunc(deciding, hasEdge) {
				g.Select(known, edge.To)
			}
		}
	}
	return known
}

func hasLabelledBlocks(o *schema.Object) bool {
	return slices.ContainsFunc(o.Fields, func(f *schema.Field) bool {
		return f.Block && (f.Nesting == schema.Map || hasLabelledBlocks(f.Object))
	})
}
