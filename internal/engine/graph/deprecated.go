package graph

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/schema"
)

// mayBeDeprecated reports whether the value of a valid reference can hold anything deprecated.
func (s site) mayBeDeprecated(ref addr.Ref) bool {
	switch ref.Kind {
	case addr.VariableRef:
		argument := s.graph.Named(s.module.Path, Variable, ref.Name).Value
		return argument != nil && argument.Deprecated
	case addr.LocalRef:
		local := s.graph.Named(s.module.Path, Local, ref.Name)
		s.graph.link(local) // it may come later in the order of linking
		return local.Value != nil && local.Value.Deprecated
	case addr.EachRef:
		forEach := s.graph.ForEachAround(s.node)
		return ref.Name == "value" && forEach != nil && forEach.Deprecated
	case addr.ModuleRef:
		outputs := s.module.Calls[ref.Name].Module.Outputs
		if named := outputs[ref.Output]; named != nil {
			return named.Deprecated != ""
		}
		for _, output := range outputs {
			if output.Deprecated != "" {
				return true
			}
		}
	case addr.ResourceRef:
		r := s.graph.resources[addr.ConfigResource{Module: s.module.Path, Resource: ref.Resource}].Schema
		if r == nil {
			return false
		}
		if name, named := firstAttribute(ref.Rest); named && r.Field(name) != nil {
			return r.Deprecated || holdsDeprecated(r.Field(name))
		}
		return r.Deprecated || slices.ContainsFunc(r.Fields, holdsDeprecated)
	}
	return false
}

// ForEachAround returns the for_each that gives each.value in a node's expressions, or nil.
func (g *Graph) ForEachAround(n *Node) *Expr {
	switch {
	case n == nil:
		return nil
	case n.Kind == Variable && n.Module.Call != nil:
		return g.Named(n.Module.Path, Expand, "").ForEach
	}
	return n.ForEach
}

func holdsDeprecated(f *schema.Field) bool {
	return f.Deprecated || f.Object != nil && slices.ContainsFunc(f.Object.Fields, holdsDeprecated)
}
