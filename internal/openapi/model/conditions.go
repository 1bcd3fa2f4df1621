package model

import (
	"maps"
	"slices"
)

// Condition holds while a sibling has one of the values.
type Condition struct {
	Attribute string
	Values    []any
}

// addConditions makes an argument depend on its siblings: on the discriminator, if only some variants have
// it, and on what the author or the server says that it needs. variants has the discriminator's values by name.
func (b *builder) addConditions(attributes Attributes, discriminator string, variants map[string][]string, at position) {
	for _, a := range attributes {
		if !a.IsArgument() {
			continue
		}
		s := b.settings(at.prefix, a.Name)
		if s.conditions == nil && len(variants[a.Name]) > 0 {
			c := Condition{Attribute: discriminator}
			for _, tag := range variants[a.Name] {
				c.Values = append(c.Values, tag)
			}
			if c.fits(a, attributes) {
				a.OnlyIf = append(a.OnlyIf, c)
			}
		}
		for _, sibling := range slices.Sorted(maps.Keys(s.conditions)) {
			c := Condition{b.rename(at.prefix, sibling), []any{s.conditions[sibling]}}
			if values, isList := s.conditions[sibling].([]any); isList {
				c.Values = values
			}
			if c.fits(a, attributes) {
				a.OnlyIf = append(a.OnlyIf, c)
			} else if !s.OnlyIf.IsNull() {
				b.fail(s.Range, "The only_if of %s needs %s to be another argument beside it, which can have that value.", a.Name, sibling)
			}
		}
	}
}

func (c Condition) fits(a *Attribute, siblings Attributes) bool {
	sibling := siblings.Named(c.Attribute)
	return sibling != nil && sibling != a && sibling.IsArgument() && !sibling.WriteOnly && sibling.Type.Kind.IsScalar() &&
		len(c.Values) > 0 && !slices.ContainsFunc(c.Values, func(v any) bool { return !sibling.Type.Holds(v) })
}
