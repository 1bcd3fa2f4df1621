package apply

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/dag"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// operation is one half of a change, or all of one that has no halves.
type operation struct {
	*plan.Change
	removes bool
}

// Schedule is the order of an apply. Its first parts are the graph's nodes; the rest are operations
// and barriers. Operations never wait for another resource's one by one, only for a barrier that
// gathers them, so the edges grow with the operations and not with their square.
type Schedule struct {
	graph      *graph.Graph
	plan       *plan.Plan
	needs      dag.Graph
	operations map[int]operation
	barriers   map[barrier]int
	selected   graph.Selection
	serving    map[*graph.Node]bool // the providers that have something to do
	skipped    map[int]bool         // the operations that the targets do not need
	// createsFirst is what each write stores as its create_before_destroy.
	createsFirst map[*plan.Change]bool
}

// barrier is passed when some operations are done.
type barrier struct {
	gathers gathering
	block   addr.ConfigResource
	key     addr.Key
}

type gathering uint8

const (
	value             gathering = iota // all that gives the block, or one instance, its value
	written                            // the block's creates and updates
	dependentsWritten                  // those of the objects that depend on it
	dependentsGone                     // the deletes of the objects that depend on it
	goneFirst                          // the block's deletes that do not wait for a create
	dependentsGoneFirst
	everything // all but the reads of check blocks
)

// NewSchedule orders the operations of a plan.
func NewSchedule(g *graph.Graph, p *plan.Plan) (*Schedule, hcl.Diagnostics) {
	s := &Schedule{graph: g, plan: p, needs: make(dag.Graph, len(g.Nodes)), operations: map[int]operation{}, barriers: map[barrier]int{}, serving: map[*graph.Node]bool{}}
	writes := map[addr.Instance]int{}
	for _, c := range p.Changes {
		n := g.Resource(c.Addr.Config())
		if g.Provider(c.Provider) == nil || n == nil && c.Action != plan.Delete && c.Action != plan.Forget {
			return nil, problem.Error("Plan does not match its configuration", nil, "The plan has a change for %s that its configuration cannot make. Plan again.", c.Addr)
		}
		switch {
		case c.Action == plan.Delete || c.Action == plan.Forget:
		case c.Action != plan.NoOp || len(n.Preconditions)+len(n.Postconditions) > 0:
			writes[c.Addr.Instance] = s.addWrite(c, n)
		}
	}
	for _, c := range p.Changes {
		if c.Action == plan.Delete || c.Action == plan.Forget || c.Action.IsReplace() {
			s.addRemoval(c, writes)
		}
	}
	s.linkSiblings(writes)
	s.linkNodes()
	s.spreadCreateFirst()
	diags := s.untangle()
	s.narrow()
	return s, diags
}

func (s *Schedule) barrier(b barrier) int {
	part, found := s.barriers[b]
	if !found {
		part = s.needs.Add()
		s.barriers[b] = part
	}
	return part
}

// gather makes a barrier wait for an operation; await makes an operation wait for a barrier.
func (s *Schedule) gather(g gathering, block addr.ConfigResource, part int) {
	at := s.barrier(barrier{gathers: g, block: block})
	s.needs.Need(at, part)
}

func (s *Schedule) await(part int, g gathering, block addr.ConfigResource) {
	at := s.barrier(barrier{gathers: g, block: block})
	s.needs.Need(part, at)
}

func (s *Schedule) add(op operation) int {
	provider := s.graph.Provider(op.Provider)
	part := s.needs.Add(provider.ID)
	s.operations[part] = op
	s.serving[provider] = s.serving[provider] || op.Action != plan.NoOp && op.Action != plan.Forget
	return part
}

func (s *Schedule) addWrite(c *plan.Change, n *graph.Node) int {
	part, block := s.add(operation{Change: c}), c.Addr.Config()
	s.needs.Need(part, n.ID)
	s.gather(value, block, part)
	if c.Addr.Key != addr.NoKey {
		instance := s.barrier(barrier{value, block, c.Addr.Key})
		s.needs.Need(instance, part)
	}
	if n.Resource.Check != nil {
		s.await(part, everything, addr.ConfigResource{})
		return part
	}
	if c.Addr.Mode == addr.Managed {
		s.gather(everything, addr.ConfigResource{}, part)
	}
	if c.Action == plan.NoOp {
		return part
	}
	s.gather(written, block, part)
	s.await(part, dependentsGoneFirst, block)
	dependencies := n.Dependencies
	if stored := s.plan.Prior.Objects[c.Addr]; stored != nil && c.Addr.Mode == addr.Managed {
		dependencies = stored.Dependencies
	}
	for _, dependency := range dependencies {
		s.gather(dependentsWritten, dependency, part)
		s.await(part, goneFirst, dependency)
	}
	return part
}

// addRemoval orders a delete after those of its dependents. It goes before the creates and updates
// around it, or with create_before_destroy after them.
func (s *Schedule) addRemoval(c *plan.Change, writes map[addr.Instance]int) {
	part, block := s.add(operation{c, true}), c.Addr.Config()
	stored := s.plan.Prior.Objects[c.Addr]
	if stored == nil {
		return
	}
	last := c.Action == plan.CreateThenDelete || c.Action != plan.DeleteThenCreate && (c.Addr.Deposed != "" || stored.CreateBeforeDestroy)
	s.await(part, dependentsGone, block)
	write, rewritten := writes[c.Addr.Instance]
	if last {
		s.await(part, dependentsWritten, block)
	} else {
		s.gather(goneFirst, block, part)
	}
	switch {
	case rewritten && last:
		s.needs.Need(part, write)
	case rewritten:
		s.needs.Need(write, part)
	}
	for _, dependency := range stored.Dependencies {
		if dependency == block {
			continue
		}
		s.gather(dependentsGone, dependency, part)
		if last {
			s.await(part, written, dependency)
		} else {
			s.gather(dependentsGoneFirst, dependency, part)
		}
	}
}

// linkSiblings makes the instances of a block wait for the one that the block refers to, as its provisioner may.
func (s *Schedule) linkSiblings(writes map[addr.Instance]int) {
	for at, part := range writes {
		for _, edge := range s.graph.Resource(at.Config()).SelfEdges {
			if sibling, written := writes[at.Instance(edge.Key)]; written && sibling != part {
				s.needs.Need(part, sibling)
			}
		}
	}
}

// linkNodes selects the nodes to visit, and makes each wait for the values that it refers to.
func (s *Schedule) linkNodes() {
	g := s.graph
	var providers []*graph.Node
	for provider := range s.serving {
		providers = append(providers, provider)
	}
	if s.plan.Mode == plan.Destroy {
		s.selected = make(graph.Selection, len(g.Nodes))
		for _, provider := range providers {
			g.Select(s.selected, provider)
		}
	} else {
		s.selected = g.Targeted(s.plan.Targets, providers)
	}
	for _, n := range g.Nodes {
		if (n.IsEphemeral() || n.EvaluateOnly) && s.selected[n.ID] {
			s.serving[g.Provider(n.ProviderAddr)] = true
		}
		if n.Kind == graph.Resource {
			s.gather(value, n.Resource.Addr, n.ID)
		}
		for _, edge := range n.Edges {
			if edge.To.Kind != graph.Resource {
				s.needs.Need(n.ID, edge.To.ID)
			} else if instance, changes := s.barriers[barrier{value, edge.To.Resource.Addr, edge.Key}]; changes {
				s.needs.Need(n.ID, instance)
			} else {
				s.await(n.ID, value, edge.To.Resource.Addr)
			}
		}
	}
}

// spreadCreateFirst follows create_before_destroy from the blocks that declare it to the writes that
// they wait for. Like Terraform, it stops at the instance that a reference names; the next plan marks the rest.
func (s *Schedule) spreadCreateFirst() {
	s.createsFirst = map[*plan.Change]bool{}
	reached := make([]bool, len(s.needs))
	var reach func(part int)
	reach = func(part int) {
		if reached[part] {
			return
		}
		reached[part] = true
		if op, found := s.operations[part]; found {
			s.createsFirst[op.Change] = op.Addr.Mode == addr.Managed
			reach(s.graph.Resource(op.Addr.Config()).ID)
			return
		}
		for _, needed := range s.needs[part] {
			reach(needed)
		}
	}
	for _, n := range s.graph.Nodes {
		if n.Kind == graph.Resource && n.Resource.CreateBeforeDestroy {
			reach(s.barriers[barrier{gathers: value, block: n.Resource.Addr}])
		}
	}
}

// untangle gives up, within a cycle, the orderings that Terraform does not keep either. The reads of
// check blocks need not come last. Writes need not follow the deletes in another instance of their
// module, which a barrier cannot tell apart. Where a provider is configured from the very objects,
// neither writes nor deletes wait for deletes. What remains is an error.
func (s *Schedule) untangle() (diags hcl.Diagnostics) {
	cycles := s.needs.Cycles()
	if len(cycles) == 0 {
		return nil
	}
	gathers := map[int]gathering{}
	for b, part := range s.barriers {
		gathers[part] = b.gathers
	}
	for _, stage := range []struct {
		expendable []gathering
		within     func(cycle []int) bool
	}{
		{[]gathering{everything}, func([]int) bool { return true }},
		{[]gathering{goneFirst, dependentsGoneFirst}, func(cycle []int) bool { return s.hasProvider(cycle) || s.spansModuleInstances(cycle) }},
		{[]gathering{dependentsGone, dependentsWritten, written}, s.hasProvider},
	} {
		for _, cycle := range cycles {
			if !stage.within(cycle) {
				continue
			}
			slices.Sort(cycle)
			for _, part := range cycle {
				if g, isBarrier := gathers[part]; isBarrier && slices.Contains(stage.expendable, g) {
					s.needs[part] = slices.DeleteFunc(s.needs[part], func(needed int) bool {
						_, inside := slices.BinarySearch(cycle, needed)
						return inside
					})
				}
			}
		}
		cycles = s.needs.Cycles()
	}
	for _, cycle := range cycles {
		diags = append(diags, problem.Error("Cycle: "+strings.Join(s.names(cycle), ", "), nil,
			"Each of these waits for the next:\n\n  %s\n\nThe stored dependencies run against the configured ones. Apply the change in two steps, or give the resources the same create_before_destroy.",
			strings.Join(s.names(s.needs.Loop(cycle[0], cycle)), "\n  "))...)
	}
	return diags
}

func (s *Schedule) hasProvider(parts []int) bool {
	return slices.ContainsFunc(parts, func(part int) bool { return part < len(s.graph.Nodes) && s.graph.Nodes[part].Kind == graph.Provider })
}

// spansModuleInstances reports whether the parts have operations in two instances of one module.
func (s *Schedule) spansModuleInstances(parts []int) bool {
	seen := map[addr.Module]addr.ModuleInstance{}
	for _, part := range parts {
		if op, isOperation := s.operations[part]; isOperation {
			at := op.Addr.Module
			if other, found := seen[at.Module()]; found && other != at {
				return true
			}
			seen[at.Module()] = at
		}
	}
	return false
}

func (s *Schedule) names(parts []int) (names []string) {
	for _, part := range parts {
		switch op, found := s.operations[part]; {
		case part < len(s.graph.Nodes):
			names = append(names, s.graph.Nodes[part].String())
		case found && op.removes:
			names = append(names, op.Addr.Instance.String()+" (destroy)")
		case found:
			names = append(names, op.Addr.String())
		}
	}
	return names
}
