package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/hoist"
)

// sharing keeps each shared part of an expression in the outermost module instance that decides its value.
func (s *Scope) sharing(refs []addr.Ref, b Bindings) hoist.Sharing {
	own := new(hoist.Cache) // for a block without instances, whose loops may still repeat a part
	return hoist.Sharing{
		Depth: func(variables []hcl.Traversal) (depth int) {
			used := map[hcl.Range]bool{}
			for _, variable := range variables {
				used[variable.SourceRange()] = true
			}
			for _, ref := range refs {
				if used[ref.Whole.SourceRange()] {
					depth = max(depth, s.decidedAt(ref))
				}
			}
			return depth
		},
		Cache: func(depth int) *hoist.Cache {
			if depth == s.depth() && b.Key == addr.NoKey {
				return own
			}
			return &s.ancestor(depth).shared
		},
	}
}

// decidedAt returns the depth of the module whose instance decides what a reference means. It is 0, the
// root, for a local that is made only of what every module call around hands on unchanged.
func (s *Scope) decidedAt(ref addr.Ref) int {
	var n *graph.Node
	writtenIn := s
	switch ref.Kind {
	case addr.PathRef, addr.TerraformRef:
		return 0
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
