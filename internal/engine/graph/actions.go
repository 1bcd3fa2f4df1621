package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// ActionTrigger is an action_trigger block.
type ActionTrigger struct {
	*config.ActionTrigger
	Condition *Expr // nil without one. It adds no edges, so it is evaluated after the walk.
}

// action links an action block, which only validation evaluates.
func (s site) action(n *Node) {
	action, provider := n.Module.Actions[n.Name], s.graph.Provider(n.ProviderAddr)
	n.need(provider)
	n.Count, n.ForEach = s.expr(action.Count), s.expr(action.ForEach)
	s.keys = action.KeyKind()
	if n.Schema = provider.ProviderSchema.Action(action.Type); n.Schema == nil {
		n.Problems = problem.Error("Invalid action type", &action.TypeRange, "The provider %s has no action %q.%s",
			n.ProviderAddr.Provider.ForDisplay(), action.Type, suggest.Closest(action.Type, provider.ProviderSchema.ActionNames()))
		return
	}
	n.Body = s.body(cmp.Or(action.Body, hcl.EmptyBody()), n.Schema.Object)
}

func (s site) actionTriggers(n *Node) {
	s.node = nil
	for _, block := range n.Resource.ActionTriggers {
		n.ActionTriggers = append(n.ActionTriggers, ActionTrigger{block, s.expr(block.Condition)})
		for _, ref := range block.Actions {
			if n.Module.Actions[ref.String()] == nil {
				n.Problems = append(n.Problems, problem.Error("action_trigger actions references non-existent action", ref.Range().Ptr(),
					"%s declares no %s.%s", moduleTitle(n.Module), ref, suggest.Closest(ref.String(), slices.Sorted(maps.Keys(n.Module.Actions))))...)
			}
		}
	}
}
