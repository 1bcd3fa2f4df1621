package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// Schemas returns the schema of a provider.
type Schemas func(addr.Provider) (*client.Schema, hcl.Diagnostics)

// Options is what a graph has besides the declarations.
type Options struct {
	// Orphans are the stored objects whose block is gone, with their providers.
	Orphans map[addr.Object]addr.ProviderConfig
	// Planning makes a resource wait for what its import blocks refer to, and a module for its
	// orphans. As in Terraform, an apply does neither, and so stores fewer dependencies.
	Planning bool
	// EvaluateOnly is a block whose arguments are evaluated, and given to no provider. It may be zero.
	EvaluateOnly addr.ConfigResource
}

// Build makes the graph of a configuration. It has nodes for the providers that resources and
// orphans use. If there is a cycle, it returns the graph with the error, to be drawn but not walked.
func Build(c *config.Config, schemas Schemas, options Options) (*Graph, hcl.Diagnostics) {
	orphans := slices.SortedFunc(maps.Keys(options.Orphans), addr.Object.Compare)
	g := &Graph{
		Config: c, named: map[name]*Node{}, resources: map[addr.ConfigResource]*Node{}, orphans: map[addr.ConfigResource]*Node{},
		providers: map[addr.ProviderConfig]*Node{}, removals: map[addr.ConfigResource]removal{},
	}
	for _, module := range sorted(c.Modules) {
		g.declare(module)
	}
	if diags := g.declareProviders(schemas, orphans, options.Orphans); diags.HasErrors() {
		return nil, diags
	}
	for _, n := range g.Nodes {
		if n.Kind == Resource {
			g.findSchema(n)
			n.findMeta()
			n.EvaluateOnly = n.Block == options.EvaluateOnly
		}
	}
	for _, n := range g.Nodes {
		g.link(n)
	}
	if options.Planning {
		g.linkImports()
		for _, at := range orphans {
			g.linkOrphan(at.Config(), options.Orphans[at])
		}
	}
	for _, n := range g.Nodes {
		needs := make([]int, len(n.Edges))
		for i, edge := range n.Edges {
			needs[i] = edge.To.ID
		}
		slices.Sort(needs)
		g.Needs.Add(slices.Compact(needs)...)
	}
	var diags hcl.Diagnostics
	for _, component := range g.Needs.Components() {
		if len(component) > 1 {
			diags = append(diags, g.cycle(component)...)
		}
		g.order = append(g.order, g.Nodes[component[0]])
	}
	if !diags.HasErrors() {
		g.traceAncestry()
	}
	return g, diags
}

func sorted[K cmp.Ordered, V any](m map[K]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

func (g *Graph) add(n *Node) *Node {
	n.ID = len(g.Nodes)
	g.Nodes = append(g.Nodes, n)
	return n
}

func (g *Graph) declare(m *config.Module) {
	named := func(kind Kind, label string, at hcl.Range) {
		g.named[name{m.Path, kind, label}] = g.add(&Node{Kind: kind, Module: m, Name: label, Range: at})
	}
	if m.Call != nil {
		named(Expand, "", m.Call.Range)
		named(Close, "", m.Call.Range)
	}
	for _, v := range sorted(m.Variables) {
		named(Variable, v.Name, v.Range)
	}
	for _, l := range sorted(m.Locals) {
		named(Local, l.Name, l.Range)
	}
	for _, key := range slices.SortedFunc(maps.Keys(m.Resources), addr.Resource.Compare) {
		r := m.Resources[key]
		g.resources[r.Addr] = g.add(&Node{Kind: Resource, Module: m, Block: r.Addr, Resource: r, ProviderAddr: r.Provider, Range: r.Range})
	}
	for _, o := range sorted(m.Outputs) {
		named(Output, o.Name, o.Range)
	}
	for _, c := range sorted(m.Checks) {
		named(Check, c.Name, c.Range)
	}
	for _, a := range sorted(m.Actions) {
		g.add(&Node{Kind: Action, Module: m, Name: a.String(), ProviderAddr: a.Provider, Range: a.Range})
	}
	for _, block := range m.Removed {
		g.removals[block.From.Config(m.Path)] = removal{block, m}
	}
}

func (g *Graph) declareProviders(schemas Schemas, orphans []addr.Object, stored map[addr.Object]addr.ProviderConfig) (diags hcl.Diagnostics) {
	tried := map[addr.ProviderConfig]bool{}
	declare := func(at addr.ProviderConfig, user string) {
		if tried[at.Canonical()] {
			return
		}
		tried[at.Canonical()] = true
		block := g.providerBlock(at)
		if block == nil && (at.Module != "" || at.Alias != "") {
			diags = append(diags, problem.Error("Provider configuration not present", nil,
				"%s needs the provider configuration %s, and no provider block declares it. Add the block. If you have just removed it, put it back until its objects are destroyed.", user, at)...)
			return
		}
		found, failures := schemas(at.Provider)
		diags = append(diags, failures...)
		n := g.add(&Node{Kind: Provider, Module: g.Config.Modules[at.Module], ProviderAddr: at, ProviderSchema: found, ProviderBlock: block})
		if block != nil {
			n.Range = block.Range
		}
		g.providers[at.Canonical()] = n
	}
	for _, n := range g.Nodes {
		if n.Kind == Resource || n.Kind == Action {
			declare(n.ProviderAddr, n.String())
		}
	}
	for _, at := range orphans {
		declare(stored[at], "The stored object "+at.String())
	}
	return diags
}

// providerBlock returns the block that declares a configuration, or nil.
func (g *Graph) providerBlock(at addr.ProviderConfig) *config.Provider {
	if module := g.Config.Modules[at.Module]; module != nil {
		for _, block := range module.Providers {
			if block.Addr.Canonical() == at.Canonical() {
				return block
			}
		}
	}
	return nil
}

func (g *Graph) findSchema(n *Node) {
	schemas, r := g.Provider(n.ProviderAddr).ProviderSchema, n.Resource
	n.ProviderSchema = schemas
	summary, sort, otherBlock := "Invalid resource type", "resource type", "data"
	find, names, other := schemas.Resource, schemas.ResourceNames, schemas.DataSource
	if r.Addr.Mode == addr.Data {
		summary, sort, otherBlock = "Invalid data source", "data source", "resource"
		find, names, other = schemas.DataSource, schemas.DataSourceNames, schemas.Resource
	}
	if r.Addr.Mode == addr.Ephemeral {
		summary, sort, otherBlock, other = "Invalid ephemeral resource", "ephemeral resource", "resource", schemas.Resource
		find, names = schemas.Ephemeral, schemas.EphemeralNames
		g.Ephemeral = true
	}
	if n.Schema = find(r.Addr.Type); n.Schema != nil {
		return
	}
	hint := suggest.Closest(r.Addr.Type, names())
	switch {
	case other(r.Addr.Type) != nil:
		hint = " To use it, write a " + otherBlock + " block."
	case hint == "" && len(names()) > 0 && len(names()) <= mostTypesListed:
		hint = " It has " + strings.Join(names(), ", ") + "."
	}
	n.Problems = problem.Error(summary, &r.TypeRange, "The provider %s has no %s %q.%s", n.ProviderAddr.Provider.ForDisplay(), sort, r.Addr.Type, hint)
}

const mostTypesListed = 10

// findMeta reads the provider_meta block, which holds only constants, that a resource's module has for its provider.
func (n *Node) findMeta() {
	for name, block := range n.Module.ProviderMeta {
		if requirement := n.Module.Requirements[name]; requirement == nil || addr.Canonical(requirement.Provider) != addr.Canonical(n.ProviderAddr.Provider) {
			continue
		}
		if meta := n.ProviderSchema.ProviderMeta; meta != nil {
			var diags hcl.Diagnostics
			n.Meta, diags = decode.Prepare(block.Body, meta.Object).Value(nil)
			n.PlanProblems = diags
		} else if !n.IsEphemeral() {
			n.PlanProblems = problem.Error("Provider "+n.ProviderAddr.Provider.String()+" doesn't support provider_meta", &block.DefRange,
				"This release of the provider takes no provider_meta, so the block would have no effect. Remove it, or use a release that takes one.")
		}
	}
}
