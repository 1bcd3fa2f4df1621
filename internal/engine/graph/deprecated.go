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

func holdsDeprecated(f *schema.Field) bool {
	return f.Deprecated || f.Object != nil && slices.ContainsFunc(f.Object.Fields, holdsDeprecated)
}
