package model

import (
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/document"
)

// Condition holds while a sibling has one of the values.
type Condition struct {
	Attribute string
	Values    []any
}

// addConditions makes an argument depend on its siblings: on the discriminator, if only some variants have
// it, and on what the author or the server says that it needs. properties are those of the create, by attribute.
func (b *builder) addConditions(attributes Attributes, discriminator string, properties map[string]document.Property, at position) {
	tagged := func(tags []string) Condition {
		c := Condition{Attribute: discriminator}
		for _, tag := range tags {
			c.Values = append(c.Values, tag)
		}
		return c
	}
	for _, a := range attributes {
		if !a.IsArgument() {
			continue
		}
		s := b.settings(at.prefix, a.Name)
		if c := tagged(properties[a.Name].Variants); s.conditions == nil && c.fits(a, attributes) {
			a.OnlyIf = append(a.OnlyIf, c)
		}
		if c := tagged(properties[a.Name].RequiredBy); c.fits(a, attributes) {
			a.NeededIf = c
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

// IsNeededAmong reports whether the variant that its siblings' values select requires the argument.
// value returns that of a sibling, or nil.
func (a *Attribute) IsNeededAmong(value func(sibling string) any) bool {
	return slices.Contains(a.NeededIf.Values, value(a.NeededIf.Attribute))
}

// IsRuledOutAmong reports whether a sibling has a value with which the argument cannot be set.
func (a *Attribute) IsRuledOutAmong(value func(sibling string) any) bool {
	return slices.ContainsFunc(a.OnlyIf, func(c Condition) bool {
		v := value(c.Attribute)
		return v != nil && !slices.Contains(c.Values, v)
	})
}
