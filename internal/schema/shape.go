package schema

import (
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// Unwrap returns the collections of the field's value, outermost first, and what they hold: an object,
// or else a leaf type. The attributes of an object type come as fields that are required unless it says otherwise.
func (f *Field) Unwrap() (layers []Nesting, body *Object, leaf cty.Type) {
	if f.IsCollection() {
		layers = []Nesting{f.Nesting}
	}
	if f.Object != nil {
		return layers, f.Object, f.Object.Type
	}
	for leaf = f.Type; leaf.IsCollectionType(); leaf = leaf.ElementType() {
		switch {
		case leaf.IsListType():
			layers = append(layers, List)
		case leaf.IsSetType():
			layers = append(layers, Set)
		default:
			layers = append(layers, Map)
		}
	}
	if !leaf.IsObjectType() {
		return layers, nil, leaf
	}
	var fields []*Field
	for name, ty := range leaf.AttributeTypes() {
		fields = append(fields, &Field{Name: name, Type: ty, Required: !leaf.AttributeOptional(name), Optional: leaf.AttributeOptional(name)})
	}
	return layers, NewObject(fields...), leaf
}

// Shape names the field's type in words and short of its object's fields, such as "list of object".
func (f *Field) Shape() string {
	layers, body, leaf := f.Unwrap()
	var b strings.Builder
	for _, layer := range layers {
		b.WriteString(map[Nesting]string{List: "list of ", Set: "set of ", Map: "map of "}[layer])
	}
	switch {
	case f.Block:
		return b.String() + "block"
	case body != nil:
		return b.String() + "object"
	}
	return b.String() + TypeName(leaf)
}

// TypeName spells a type as a variable's constraint would, but for "dynamic" at the top.
func TypeName(ty cty.Type) string {
	if ty == cty.DynamicPseudoType {
		return "dynamic"
	}
	return typeexpr.TypeString(ty)
}

// IsReadOnly reports whether no configuration can set the field.
func (f *Field) IsReadOnly() bool { return f.Computed && !f.Optional && !f.Required }

// IsRequired reports whether a configuration must give the attribute or block.
func (f *Field) IsRequired() bool { return f.Required || f.Block && f.MinItems > 0 }

// IsImplicitID reports whether a resource's top-level field looks like the id that SDKv2 adds, which
// it serves as optional and yet lets no configuration set.
func (f *Field) IsImplicitID() bool {
	return f.Name == "id" && f.Type == cty.String && f.Optional && f.Computed && !f.Sensitive && f.Docs == Docs{}
}
