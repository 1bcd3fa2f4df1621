package document

import (
	"cmp"
	"maps"
	"path"
	"slices"
)

// include adds what another schema says, as allOf does. What s says already comes first.
func (s *Schema) include(other *Schema) {
	if s == other {
		return
	}
	if s.origin == nil {
		s.members = other.members
	}
	s.Name, s.Kind, s.origin = cmp.Or(s.Name, other.Name), cmp.Or(s.Kind, other.Kind), cmp.Or(s.origin, other.origin)
	s.Format, s.Description = cmp.Or(s.Format, other.Format), cmp.Or(s.Description, other.Description)
	s.Items, s.Values = cmp.Or(s.Items, other.Items), cmp.Or(s.Values, other.Values)
	s.Discriminator, s.Err = cmp.Or(s.Discriminator, other.Discriminator), cmp.Or(s.Err, other.Err)
	s.Pattern, s.Minimum, s.Maximum = cmp.Or(s.Pattern, other.Pattern), cmp.Or(s.Minimum, other.Minimum), cmp.Or(s.Maximum, other.Maximum)
	s.MinLength, s.MaxLength = cmp.Or(s.MinLength, other.MinLength), cmp.Or(s.MaxLength, other.MaxLength)
	s.ReadOnly, s.WriteOnly = s.ReadOnly || other.ReadOnly, s.WriteOnly || other.WriteOnly
	s.Deprecated, s.Unique, s.Nullable = s.Deprecated || other.Deprecated, s.Unique || other.Unique, s.Nullable || other.Nullable
	if s.Default == nil {
		s.Default = other.Default
	}
	if s.Example == nil {
		s.Example = other.Example
	}
	if s.Enum == nil {
		s.Enum = other.Enum
	}
	s.addProperties(other.Properties, func(have *Property, next Property) {
		have.Required, have.Schema = have.Required || next.Required, combine("allOf", next.Schema, have.Schema)
	})
}

// addProperties appends the properties that are new, and gives the others to merge.
func (s *Schema) addProperties(properties []Property, merge func(have *Property, next Property)) {
	index := make(map[string]int, len(s.Properties))
	for i, p := range s.Properties {
		index[p.Name] = i
	}
	for _, p := range properties {
		if i, known := index[p.Name]; known {
			merge(&s.Properties[i], p)
		} else {
			s.Properties = append(s.Properties, p)
		}
	}
}

// combine returns the schema that joins two with allOf or anyOf.
func combine(keyword string, a, b Ref) Ref {
	if a.IsZero() || b.IsZero() || a == b {
		return cmp.Or(a, b)
	}
	parts := []*node{a.node}
	if len(a.node.keys) == 1 && a.node.get(keyword).is(listNode) {
		parts = a.node.get(keyword).items // so that many variants make a long list, and not a deep one
	}
	joined := &node{kind: mapNode}
	joined.set(keyword, &node{kind: listNode, items: append(slices.Clip(parts), b.node)})
	return Ref{a.document, joined}
}

// union returns one schema that allows what each of the variants does. For objects, that has the
// properties of all, of which only those are required that each variant requires.
func (r Ref) union(nodes []*node, discriminator string, depth int) *Schema {
	var variants []*Schema
	for _, n := range nodes {
		// One with no type of its own is null, or only says which properties are required.
		if s := r.document.ref(n).resolve(depth + 1); s.Kind != Any || s.Err != nil || len(n.variants()) > 0 {
			variants = append(variants, s)
		}
	}
	if len(variants) == 0 {
		return &Schema{}
	}
	if len(variants) == 1 {
		return variants[0]
	}
	u := &Schema{Kind: variants[0].Kind, ReadOnly: true, origin: r.node, members: map[*node]bool{}}
	if discriminator == "" {
		u.Discriminator = sharedConstant(variants, depth)
		discriminator = u.Discriminator
	}
	requiredBy, tags, requiredTags := map[string]int{}, map[string][]string{}, map[string][]string{}
	isClosed, isTagged := true, discriminator != ""
	for _, v := range variants {
		u.Kind, u.Err, u.Description = commonKind(u.Kind, v.Kind), cmp.Or(u.Err, v.Err), cmp.Or(u.Description, v.Description)
		u.ReadOnly, u.WriteOnly = u.ReadOnly && v.ReadOnly, u.WriteOnly || v.WriteOnly
		maps.Copy(u.members, v.members)
		if len(v.members) == 0 && v.origin != nil {
			u.members[v.origin] = true
		}
		if v.Format == "password" {
			u.Format = v.Format
		}
		u.Items, u.Values = combine("anyOf", u.Items, v.Items), combine("anyOf", u.Values, v.Values)
		u.Enum, isClosed = append(u.Enum, v.Enum...), isClosed && len(v.Enum) > 0 && len(u.Enum) < maxEnum
		if !isClosed {
			u.Enum = nil
		}
		u.addProperties(v.Properties, func(have *Property, next Property) { have.Schema = combine("anyOf", have.Schema, next.Schema) })
		own := r.tags(v, discriminator, depth)
		isTagged = isTagged && len(own) > 0
		for _, p := range v.Properties {
			tags[p.Name] = append(tags[p.Name], own...)
			if p.Required {
				requiredBy[p.Name]++
				requiredTags[p.Name] = append(requiredTags[p.Name], own...)
			}
		}
	}
	if u.Kind != Object {
		u.Properties = nil
	}
	for i := range u.Properties {
		p := &u.Properties[i]
		p.Required, p.Variants, p.RequiredBy = requiredBy[p.Name] == len(variants) || isTagged && p.Name == discriminator, nil, nil
		if isTagged && !p.Required {
			p.RequiredBy = requiredTags[p.Name]
		}
		if isTagged && len(tags[p.Name]) < len(tags[discriminator]) {
			p.Variants = slices.Compact(slices.Sorted(slices.Values(tags[p.Name])))
		}
	}
	return u
}

// sharedConstant returns a property for which each variant has a text of its own. Many documents tell variants
// apart so, and do not call it a discriminator.
func sharedConstant(variants []*Schema, depth int) string {
	for _, p := range variants[0].Properties {
		texts := map[string]bool{}
		for _, v := range variants {
			enum := v.Property(p.Name).Schema.resolve(depth + 1).Enum
			if len(enum) != 1 {
				break
			}
			if text, isText := enum[0].(string); isText {
				texts[text] = true
			}
		}
		if len(texts) == len(variants) {
			return p.Name
		}
	}
	return ""
}

// maxEnum bounds the values that a union collects, which double with each level of unions of unions.
const maxEnum = 10_000

// tags returns the values of the discriminator that select a variant.
func (r Ref) tags(variant *Schema, discriminator string, depth int) (tags []string) {
	for tag, target := range r.node.get("discriminator", "mapping").entries() {
		if variant.Name != "" && path.Base(target.string()) == variant.Name {
			tags = append(tags, tag)
		}
	}
	if len(tags) > 0 || discriminator == "" {
		return tags
	}
	for _, v := range variant.Property(discriminator).Schema.resolve(depth + 1).Enum {
		if tag, isText := v.(string); isText {
			tags = append(tags, tag)
		}
	}
	return tags
}

// commonKind returns the kind that holds the values of both.
func commonKind(a, b Kind) Kind {
	switch {
	case a == b:
		return a
	case a == Integer && b == Number, a == Number && b == Integer:
		return Number
	case a.IsScalar() && b.IsScalar() && (a == String || b == String):
		return String
	}
	return Any
}
