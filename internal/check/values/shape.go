// Package values holds a configuration as a tree that follows its schema, and edits and shrinks it.
package values

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Shape is what a schema says about one place: a body, a field, or something inside a field.
type Shape struct {
	Type   cty.Type
	Field  *schema.Field  // the nearest one; nil for the root
	Object *schema.Object // set if the place is a body or a nested object
	Inner  bool           // the place is inside the value of Field
}

// Root returns the shape of a whole body.
func Root(o *schema.Object) Shape { return Shape{Type: o.Type, Object: o} }

// IsBlock reports whether the place is a block type or one of its blocks.
func (s Shape) IsBlock() bool { return s.Field != nil && s.Field.Block }

// IsCollection reports whether the place holds any number of elements.
func (s Shape) IsCollection() bool {
	return s.Type.IsCollectionType() || s.Field != nil && !s.Inner && s.Field.IsCollection()
}

// IsMap reports whether the elements have names.
func (s Shape) IsMap() bool {
	return s.Type.IsMapType() || s.IsCollection() && !s.Inner && s.Field.Nesting == schema.Map
}

// IsScalar reports whether the place has no parts. A value of dynamic type counts as having none.
func (s Shape) IsScalar() bool {
	return !s.IsCollection() && !s.Type.IsObjectType() && !s.Type.IsTupleType()
}

// IsRequired reports whether the place is a field that a configuration must set.
func (s Shape) IsRequired() bool {
	return s.Field != nil && !s.Inner && (s.Field.Required || s.Field.MinItems > 0 || s.Field.Nesting == schema.Group)
}

// Keys returns the parts that a configuration can set. A collection's is its first element.
func (s Shape) Keys() []string {
	var keys []string
	switch {
	case s.Object != nil:
		for _, f := range s.Object.Fields {
			if s.Has(f.Name) {
				keys = append(keys, f.Name)
			}
		}
	case s.IsCollection():
		keys = []string{s.ElementKey(0)}
	case s.Type.IsObjectType():
		keys = slices.Sorted(maps.Keys(s.Type.AttributeTypes()))
	case s.Type.IsTupleType():
		for i := range s.Type.Length() {
			keys = append(keys, strconv.Itoa(i))
		}
	}
	return keys
}

// Has reports whether the place is an object with a part of this name that a configuration can set.
func (s Shape) Has(name string) bool {
	if s.Object == nil {
		return s.Type.IsObjectType() && s.Type.HasAttribute(name)
	}
	f := s.Object.Field(name)
	return f != nil && (f.Block || f.Required || f.Optional)
}

// ElementKey returns the key for the nth element of a collection that is being built.
func (s Shape) ElementKey(n int) string {
	if s.IsMap() {
		return "key" + strconv.Itoa(n+1)
	}
	return strconv.Itoa(n)
}

// Child returns the shape of a part, which must exist.
func (s Shape) Child(key string) Shape {
	inner := Shape{Field: s.Field, Inner: true}
	switch {
	case s.Object != nil:
		f := s.Object.Field(key)
		if f.IsCollection() {
			return Shape{Type: f.Type, Field: f}
		}
		return Shape{Type: f.Type, Field: f, Object: f.Object}
	case s.Field.IsCollection():
		inner.Type, inner.Object = s.Field.Object.Type, s.Field.Object
	case s.IsCollection():
		inner.Type = s.Type.ElementType()
	case s.Type.IsObjectType():
		inner.Type = s.Type.AttributeType(key)
		inner.Field = &schema.Field{Name: key, Type: inner.Type, Optional: true, Sensitive: s.Field.Sensitive}
	default:
		i, _ := strconv.Atoi(key)
		inner.Type = s.Type.TupleElementType(i)
	}
	return inner
}

// At returns the shape at the end of a path.
func (s Shape) At(path Path) Shape {
	for _, key := range path {
		s = s.Child(key)
	}
	return s
}

// Paths returns every place that a configuration can set, parents first, with one element for each collection.
func (s Shape) Paths() []Path {
	var paths []Path
	for _, key := range s.Keys() {
		paths = append(paths, Path{key})
		for _, inner := range s.Child(key).Paths() {
			paths = append(paths, append(Path{key}, inner...))
		}
	}
	return paths
}

// IsWriteOnly reports whether a path leads to a write-only attribute, or into one.
func (s Shape) IsWriteOnly(path Path) bool {
	for _, key := range path {
		s = s.Child(key)
		if s.Field.WriteOnly {
			return true
		}
	}
	return false
}

// Absent returns the value of the place when a configuration does not mention it.
func (s Shape) Absent() cty.Value {
	if s.Field != nil && !s.Inner {
		return s.Field.Empty()
	}
	return cty.NullVal(s.Type)
}

// Pattern spells a path with [*] for each element, such as routes[*].host.
func (s Shape) Pattern(path Path) string {
	var text strings.Builder
	for _, key := range path {
		if s.Type.IsObjectType() {
			text.WriteString("." + key)
		} else {
			text.WriteString("[*]")
		}
		s = s.Child(key)
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Path leads to a place in a Tree, by names, map keys and element numbers. An element keeps its
// number when others are removed, and in a set too.
type Path []string

// Child returns a longer path that shares no memory with this one.
func (p Path) Child(key string) Path { return append(slices.Clip(p), key) }

// Parent returns the path without its last step.
func (p Path) Parent() Path { return p[:max(len(p)-1, 0)] }

// Contains reports whether other is this place or one inside it.
func (p Path) Contains(other Path) bool {
	return len(other) >= len(p) && slices.Equal(p, other[:len(p)])
}

// Equal reports whether both lead to the same place.
func (p Path) Equal(other Path) bool { return slices.Equal(p, other) }

// String joins the steps with dots.
func (p Path) String() string { return strings.Join(p, ".") }
