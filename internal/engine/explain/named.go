package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// named explains a part of a variable, local or output.
func (t *tracer) named(s subject, v cty.Value) *step {
	n := s.node
	s.secret = s.secret || markedAt(v, s.path)
	if n.Value == nil {
		return t.input(s, v)
	}
	at, unknown := n.Value.Range(), unknownAt(v, s.path)
	causes := func() []*step {
		w := t.walker(s, !unknown)
		w.walk(t.frame(s.place), n.Value.Expression, s.path)
		return w.steps()
	}
	if unknown {
		return t.step(at, causes(), "%s is %s", s, howUnknown(v, s.path))
	}
	shown := t.show(v, s.path, s.secret)
	if !s.asked {
		return t.step(at, causes(), "%s is %s", s, shown)
	}
	i := slices.IndexFunc(t.plan.Outputs, func(o *plan.OutputChange) bool { return o.Name == n.Name })
	if n.Kind != graph.Output || s.scope.Parent != nil || i < 0 || t.plan.Outputs[i].Action == plan.Create {
		return t.step(at, nil, "%s is known: %s", s, shown)
	}
	o := t.plan.Outputs[i]
	if len(differences(o.Before, v, s.path)) == 0 {
		return t.step(at, nil, "%s is known and does not change: %s", s, shown)
	}
	s.secret = s.secret || len(o.BeforeSensitive) > 0
	return t.step(at, causes(), "%s changes: %s -> %s", s, t.show(o.Before, s.path, s.secret), t.show(v, s.path, s.secret))
}

// input explains a variable that no module block sets.
func (t *tracer) input(s subject, v cty.Value) *step {
	at, source := s.node.Range, "its default"
	if given, found := t.Inputs[s.node.Name]; found && s.scope.Parent == nil && (!given.Value.IsNull() || v.IsNull()) {
		if source = given.Source; given.Range != nil {
			at = *given.Range
		}
	}
	return t.step(at, nil, "%s is %s, from %s", s, t.show(v, s.path, s.secret), source)
}

func repeater(n *graph.Node) (name string, e *graph.Expr) {
	if n.Count != nil {
		return "count", n.Count
	}
	return "for_each", n.ForEach
}

func blames(d *hcl.Diagnostic, n *graph.Node) bool {
	name, e := repeater(n)
	return e != nil && d.Summary == "Invalid "+name+" argument" && d.Subject != nil && *d.Subject == e.Range()
}

// findStuck finds the blocks at which the plan failed because their instances are unknown.
func (t *tracer) findStuck() {
	for _, n := range t.Graph.Nodes {
		if !slices.ContainsFunc(t.failures, func(d *hcl.Diagnostic) bool { return blames(d, n) }) {
			continue
		}
		module := n.Module
		if n.Kind == graph.Expand {
			module = module.Parent
		}
		for _, scope := range t.Scopes(module) {
			s := subject{place: place{node: n, scope: scope}, repetition: true}
			if n.Kind == graph.Resource {
				s.at.AbsResource = addr.AbsResource{Module: scope.Addr, Resource: n.Resource.Addr.Resource}
			}
			_, e := repeater(n)
			if v, diags := t.frame(s.place).evaluate(e.Expression); !diags.HasErrors() && unknownAt(v, cty.Path{outline}) {
				t.stuck = append(t.stuck, s)
				break // as the plan did
			}
		}
	}
}

// repetition explains an unknown count or for_each, which is then no longer an error to report.
func (t *tracer) repetition(s subject) *step {
	t.failures = slices.DeleteFunc(t.failures, func(d *hcl.Diagnostic) bool { return blames(d, s.node) })
	name, e := repeater(s.node)
	w := t.walker(s, false)
	w.walk(t.frame(s.place), e.Expression, cty.Path{outline})
	return t.step(e.Range(), w.steps(), "%s cannot be planned, because its %s is unknown", s, name)
}

// unreached explains what the plan has not come to.
func (t *tracer) unreached(s subject) *step {
	needed := make(graph.Selection, len(t.Graph.Nodes))
	if s.node != nil {
		t.Graph.Select(needed, s.node)
	}
	var causes []*step
	for _, stuck := range t.stuck {
		if stuck.node == s.node && stuck.scope == s.scope {
			return t.trace(stuck)
		}
		if needed[stuck.node.ID] {
			causes = append(causes, t.trace(stuck))
		}
	}
	switch {
	case len(causes) > 0:
		return t.step(s.block(), causes, "%s is not planned, because it waits for a block that cannot be", s)
	case t.plan.Errored:
		return t.step(s.block(), nil, "%s is not planned, because of an error", s)
	}
	return t.step(s.block(), nil, "%s is left out of this plan", s)
}
