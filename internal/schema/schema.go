// Package schema is a provider's schema as its callers see it, in go-cty's types. One Field
// stands for an attribute or a block, so that one walk serves both.
package schema

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Nesting says how a field holds its nested objects.
type Nesting uint8

// The nestings. Leaf is an attribute of a plain type.
const (
	Leaf Nesting = iota
	Single
	Group // a single block that is never null
	List
	Set
	Map
)

// Docs is what a schema says for people.
type Docs struct {
	Description        string
	Markdown           bool
	Deprecated         bool
	DeprecationMessage string
}

// Field is an attribute or a block type.
type Field struct {
	Name    string
	Type    cty.Type // of the whole value; given for a Leaf, and set by NewObject for the others
	Nesting Nesting
	Object  *Object // nil for a Leaf
	Block   bool

	Required, Optional, Computed bool
	Sensitive, WriteOnly         bool
	MinItems, MaxItems           int
	Docs
}

// Object is the body of a resource, of a block or of a nested attribute.
type Object struct {
	Fields []*Field // sorted by name
	Type   cty.Type
	Docs
}

// Resource is the schema of a resource type or data source.
type Resource struct {
	Version int64
	*Object
}

// NewObject completes the fields' types and returns their object.
func NewObject(fields ...*Field) *Object {
	slices.SortFunc(fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	types := make(map[string]cty.Type, len(fields))
	for _, f := range fields {
		if f.Nesting != Leaf {
			f.Type = f.nestedType()
		}
		types[f.Name] = f.Type
	}
	return &Object{Fields: fields, Type: cty.Object(types)}
}

func (f *Field) nestedType() cty.Type {
	element := f.Object.Type
	switch {
	case f.Nesting == Single || f.Nesting == Group:
		return element
	case f.Nesting == Set:
		return cty.Set(element)
	case f.Block && element.HasDynamicTypes():
		return cty.DynamicPseudoType // a tuple or an object, as the elements may differ in type
	case f.Nesting == List:
		return cty.List(element)
	}
	return cty.Map(element)
}

// Field returns the field of this name, or nil.
func (o *Object) Field(name string) *Field {
	i, found := slices.BinarySearchFunc(o.Fields, name, func(f *Field, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return o.Fields[i]
}

// FieldAt returns the field that the names in a path lead to, or nil.
func (o *Object) FieldAt(path cty.Path) (field *Field) {
	for _, step := range path {
		if attribute, named := step.(cty.GetAttrStep); named {
			if o == nil {
				return nil
			}
			if field = o.Field(attribute.Name); field == nil {
				return nil
			}
			o = field.Object
		}
	}
	return field
}
