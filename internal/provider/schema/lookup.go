package schema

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
			s.Failf(root, "a data source shares this struct with a resource, but has no id to look it up by; call Schema.LookupBy in Describe")
			// Go on as with one, lest each field that a lookup leaves out be reported too.
			s.lookups = [][]*Node{nil}
		}
	}
	if len(s.lookups) == 0 {
		return
	}
	arguments := slices.Concat(s.lookups...)
	for _, field := range root.Fields {
		if !slices.Contains(arguments, field) && field.Base != s.options.Language.Timeouts {
			field.traits |= ReadOnly
		}
	}
	for _, alternatives := range s.lookups {
		for _, field := range alternatives {
			if field.Parent != root || field.isDropped() || field.Is(Block) {
				s.Failf(field, "LookupBy takes attributes at the top level; declare a struct of its own for the data source")
			}
			field.traits &^= Required | Optional | Computed | Volatile | KeepPrior | NoRead
			field.goDefault, field.ChangesWith = reflect.Value{}, nil
			field.set(Required, len(alternatives) == 1)
			field.set(Optional|Computed|alternative, len(alternatives) > 1)
		}
	}
}
