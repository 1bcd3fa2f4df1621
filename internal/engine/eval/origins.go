package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/hoist"
)

// origins tells functions which references mean the same here as in other instances, so that they do their
// work on a large collection once. The origin of such a reference is the module instance that decides its value.
func (s *Scope) origins(n *graph.Node, refs []addr.Ref, b Bindings) hoist.Origins {
	repeated := n != nil && b.Key != addr.NoKey
	return func(variable hcl.Traversal) hoist.Origin {
		i := slices.IndexFunc(refs, func(ref addr.Ref) bool { return ref.Whole.SourceRange() == variable.SourceRange() })
		if i < 0 {
			return nil
		}
		switch ref := refs[i]; ref.Kind {
		case addr.VariableRef, addr.LocalRef:
			return s.ancestor(s.decidedAt(ref)).Addr
		case addr.ResourceRef, addr.ModuleRef:
			// These change during a walk, but not between the instances of a block that needs them.
			if repeated && (n.Kind != graph.Resource || !n.IsSelf(ref)) {
				return s.Addr
			}
		}
		return nil
	}
}

// decidedAt returns the depth of the module whose instance decides what a reference means. It is 0, the
// root, for a local that is made only of what every module call around hands on unchanged.
func (s *Scope) decidedAt(ref addr.Ref) int {
	var n *graph.Node
	writtenIn := s
	switch ref.Kind {
	case addr.LocalRef:
		n = s.evaluator.Graph.Named(s.Module.Path, graph.Local, ref.Name)
	case addr.VariableRef:
		n, writtenIn = s.evaluator.Graph.Named(s.Module.Path, graph.Variable, ref.Name), s.Parent
	}
	if n == nil || writtenIn == nil {
		return s.depth()
	}
	if n.Value == nil {
		return 0 // a default
	}
	totals := &s.evaluator.nodes[n.ID]
	totals.findDepth.Do(func() {
		if !hoist.Pure(n.Value.Expression) || slices.ContainsFunc(n.Value.Refs, isOfInstance) {
			totals.decidedAt = s.depth()
			return
		}
		for _, used := range n.Value.Refs {
			totals.decidedAt = max(totals.decidedAt, writtenIn.decidedAt(used))
		}
	})
	return totals.decidedAt
}

func isOfInstance(ref addr.Ref) bool { return ref.Kind == addr.CountRef || ref.Kind == addr.EachRef }

func (s *Scope) depth() int {
	if s.Parent == nil {
		return 0
	}
	return s.Parent.depth() + 1
}

func (s *Scope) ancestor(depth int) *Scope {
	for range s.depth() - depth {
		s = s.Parent
	}
	return s
}
