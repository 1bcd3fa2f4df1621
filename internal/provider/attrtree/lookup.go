package attrtree

import (
	"reflect"
	"slices"
)

// settleLookups makes a data source of a resource's struct: the fields that it is looked up by are
// its arguments, and the rest are results.
func (s *Scope) settleLookups() {
	if s.options.Purpose != ForDataSource {
		return
	}
	root := s.model.Root
	if len(s.lookups) == 0 && s.options.SharedWithResource {
		for _, field := range s.model.Identifier {
			s.lookups = append(s.lookups, []*Node{field})
		}
		if len(s.lookups) == 0 {
			// Go on as with one even after a failure, lest each field that a lookup leaves out be reported too.
			s.lookups = [][]*Node{nil}
			if !s.model.Singleton {
				s.Failf(root, "a data source shares this struct with a resource, but has no id to look it up by; call Schema.LookupBy in Describe")
			}
		}
	}
	if len(s.lookups) == 0 {
		return
	}
	arguments := slices.Concat(s.lookups...)
	for _, field := range root.Fields {
		switch {
		case field.Base == s.options.Language.Timeouts || slices.Contains(arguments, field):
		case s.isOptionalArgument(field):
			s.lookups = append(s.lookups, []*Node{field})
		default:
			field.traits |= ReadOnly
		}
	}
	for _, alternatives := range s.lookups {
		for _, field := range alternatives {
			if field.Parent != root || field.isDropped() || field.Is(Block) {
				s.Failf(field, "LookupBy takes attributes at the top level; declare a struct of its own for the data source")
			}
			field.traits &^= Required | Optional | Computed | Volatile | KeepPrior | NoRead | ResetsWhenRemoved
			field.goDefault, field.ChangesWith = reflect.Value{}, nil
			optional := len(alternatives) > 1 || s.isOptionalArgument(field)
			field.set(Required, !optional)
			field.set(Optional|Computed|alternative, optional)
		}
	}
}

// isOptionalArgument reports whether Describe tags the field optional for the data source alone. What it
// says of the resource too is about writing the object, and Read may not look at such a field at all.
func (s *Scope) isOptionalArgument(field *Node) bool {
	if !field.madeOptional || field.isDropped() {
		return false
	}
	if s.options.Resource == nil {
		return !s.options.SharedWithResource
	}
	same := s.options.Resource.Root.fieldInGo(field.goName)
	return same == nil || !same.madeOptional
}
