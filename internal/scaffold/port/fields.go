package port

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/schema"
)

// member is a field of a structure. Its type is layers of collections around base or inner.
type member struct {
	Name, Tag string
	pointer   bool
	layers    []schema.Nesting
	base      string
	inner     *structure
}

// Type spells the member's Go type, once the structures have names.
func (m member) Type() string {
	var b strings.Builder
	if m.pointer {
		b.WriteString("*")
	}
	for _, layer := range m.layers {
		b.WriteString(map[schema.Nesting]string{schema.List: "[]", schema.Set: "[]", schema.Map: "map[string]"}[layer])
	}
	if m.inner != nil {
		return b.String() + m.inner.Name
	}
	return b.String() + m.base
}

const (
	dynamic = "plumb.Dynamic"
	// A schema does not say which numbers are whole, and a float64 would round a large identifier.
	number = "json.Number"
)

var goTypes = map[cty.Type]string{cty.String: "string", cty.Number: number, cty.Bool: "bool", cty.DynamicPseudoType: dynamic}

func (m member) isNilable() bool { return len(m.layers) > 0 || m.base == dynamic }

// isOne reports whether the field is a list or set of at most one block, for which a struct can stand.
func isOne(f *schema.Field) bool {
	return f.Block && f.MaxItems == 1 && (f.Nesting == schema.List || f.Nesting == schema.Set) && !f.Object.Type.HasDynamicTypes()
}

// member returns a field with its type, short of the pointer that it may need.
func (m *modeller) member(name string, f *schema.Field, at place) member {
	inside := place{
		path: at.to(f.Name), word: append(slices.Clip(at.word), f.Name),
		output: at.output || !m.role.isInput() && f.IsReadOnly(), writeOnly: at.writeOnly || f.WriteOnly,
		typed: f.Nesting == schema.Leaf, uniform: at.uniform || f.IsCollection() && !f.Block && !f.WriteOnly,
		dynamicMap: at.dynamicMap || f.Nesting == schema.Map && !f.WriteOnly && f.Type.HasDynamicTypes(),
	}
	if f.Nesting == schema.Leaf && !hasTaggableKeys(f.Type) {
		m.gap(inside.path, "it is dynamic, as a struct tag cannot spell one of its keys")
		return member{Name: name, base: dynamic}
	}
	layers, body, leaf := f.Unwrap()
	if isOne(f) {
		layers = nil
	}
	if body == nil && !leaf.IsTupleType() {
		return member{Name: name, layers: layers, base: goTypes[leaf]}
	}
	if len(layers) > 0 {
		inside.word[len(at.word)] = gosource.Singular(f.Name)
	}
	if body == nil {
		return member{Name: name, layers: layers, inner: m.tuple(leaf, inside)}
	}
	return member{Name: name, layers: layers, inner: m.structure(body, inside)}
}

func (m *modeller) addField(s *structure, name string, f *schema.Field, at place) {
	field := m.member(name, f, at)
	var options []string
	options, field.pointer = m.presence(f, field, at)
	option := func(name string, when bool) {
		if when {
			options = append(options, name)
		}
	}
	option("list", isOne(f) && f.Nesting == schema.List)
	option("set", f.Nesting == schema.Set || len(field.layers) > 0 && field.layers[0] == schema.Set)
	option("object", field.inner != nil && !field.inner.isTuple && len(field.layers) <= 1 && f.Nesting == schema.Leaf && !at.typed)
	option("tuple", field.inner != nil && field.inner.isTuple && m.role != function)
	option("sensitive", f.Sensitive)
	option("writeonly", f.WriteOnly && !at.writeOnly)
	field.Tag = gosource.Tag(name, f.Name, options)

	var calls string
	if len(field.layers) > 0 && f.MinItems > 1 {
		calls += fmt.Sprintf(".MinLength(%d)", f.MinItems)
	}
	if len(field.layers) > 0 && f.MaxItems > 0 {
		calls += fmt.Sprintf(".MaxLength(%d)", f.MaxItems)
	}
	s.add(field, f.Docs, calls)
}

// presence returns the options that say who sets the field, and whether it is a pointer.
func (m *modeller) presence(f *schema.Field, field member, at place) (options []string, pointer bool) {
	computed := f.Computed && !m.role.isInput()
	isStruct := field.inner != nil && !field.isNilable()
	// Anything may be null within an attribute's type. A function's object says what may be left out.
	required := f.Required && (!at.typed || m.role == function)
	// Describe could not tell a struct of no size from its neighbour.
	isEmpty := isStruct && len(field.inner.Fields) == 0
	switch {
	case f.Block && f.IsRequired() && f.Nesting != schema.Group:
		return []string{"block", "required"}, isEmpty
	case f.Nesting == schema.Group && slices.ContainsFunc(f.Object.Fields, (*schema.Field).IsRequired):
		return []string{"block", "group"}, true
	case f.Block:
		return []string{"block"}, isStruct && f.Nesting != schema.Group
	case at.output:
		return nil, isStruct
	case required && isEmpty:
		return []string{"required"}, true
	case required:
		return nil, false
	case computed && f.Optional:
		return []string{"optional", "computed"}, !field.isNilable()
	case computed:
		return []string{"computed"}, isStruct
	case field.isNilable() || field.base == "string":
		return []string{"optional"}, false
	}
	return nil, true
}
