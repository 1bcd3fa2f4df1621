package document

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Kind is the type of a JSON value.
type Kind string

// The kinds. Any is for a schema that does not say, or that allows several.
const (
	Any     Kind = ""
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Array   Kind = "array"
	Object  Kind = "object"
)

// IsScalar reports whether the kind is a string, a number or a boolean.
func (k Kind) IsScalar() bool { return k != Any && k != Array && k != Object }

// kinds has the names of JSON Schema, and those that documents write by mistake.
var kinds = map[string]Kind{
	"string": String, "integer": Integer, "number": Number, "boolean": Boolean, "array": Array, "object": Object,
	"int": Integer, "long": Integer, "float": Number, "double": Number, "bool": Boolean,
}

func kindOf(name string) Kind { return kinds[strings.ToLower(strings.TrimSpace(name))] }

// Schema describes one level of a value, with $ref, allOf, oneOf and anyOf worked in.
type Schema struct {
	Name                string // the end of the $ref that led here, if one did
	Kind                Kind
	Format, Description string
	Default, Example    any
	Limits

	ReadOnly, WriteOnly, Deprecated, Unique, Nullable bool

	Items      Ref // of an Array
	Values     Ref // of an Object that is a map
	Properties []Property
	// Discriminator is the property that tells an object's variants apart.
	Discriminator string
	// Err says why the schema could not be read.
	Err error

	origin *node
	// members has the definitions of a union's variants, where the union is all that defines the schema.
	members map[*node]bool
}

// Limits are what a schema demands of a value. A zero field demands nothing.
type Limits struct {
	Enum                 []any
	Pattern              string
	Minimum, Maximum     *float64
	MinLength, MaxLength int // of a string or an array
}

// Property is a named part of an object.
type Property struct {
	Name     string
	Required bool
	Schema   Ref
	// Variants has the values of the Discriminator with which the property exists. It is empty for all.
	Variants []string
	// RequiredBy has the values of the Discriminator with which the property is required, if it is not Required.
	RequiredBy []string
}

// Property returns the property of this name, or else zero.
func (s *Schema) Property(name string) Property {
	if i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name }); i >= 0 {
		return s.Properties[i]
	}
	return Property{}
}

// At returns the schema of the nested property that the names lead to, or nil.
func (s *Schema) At(names ...string) *Schema {
	for _, name := range names {
		p := s.Property(name)
		if p.Name == "" {
			return nil
		}
		s = p.Schema.Resolve()
	}
	return s
}

// Is reports whether both come from one definition. A type that contains itself is found that way.
// Unions of the same variants count as one, since a document spells a union out wherever it occurs.
func (s *Schema) Is(other *Schema) bool {
	return s.origin != nil && s.origin == other.origin || len(s.members) > 0 && maps.Equal(s.members, other.members)
}

// Identity returns a map key that is the same for schemas of one definition.
func (s *Schema) Identity() any { return s.origin }

// Ref stands for a schema that has not been looked at yet. The zero Ref allows any value.
type Ref struct {
	document *Document
	node     *node
}

func (d *Document) ref(n *node) Ref {
	if !n.is(mapNode) {
		return Ref{}
	}
	return Ref{d, n}
}

// IsZero reports whether the document gives no schema.
func (r Ref) IsZero() bool { return r.node == nil }

// Resolve reads the schema. The result is shared, and must not be changed.
func (r Ref) Resolve() *Schema { return r.resolve(0) }

// maxComposition bounds a chain of $ref, allOf, oneOf and anyOf with no property between them.
const maxComposition = 200

func (r Ref) resolve(depth int) *Schema {
	if r.IsZero() {
		return &Schema{}
	}
	if known := r.document.schemas[r.node]; known != nil {
		return known
	}
	if depth > maxComposition {
		return &Schema{Err: fmt.Errorf("a schema is composed of others to more than %d levels", maxComposition)}
	}
	// It is stored first, so that a schema that is composed of itself gets what has been read so far.
	s := r.own()
	r.document.schemas[r.node] = s
	if ref := r.node.get("$ref"); ref.is(stringNode) {
		target, err := r.document.files.target(r.node)
		s.include(r.document.ref(target).resolve(depth + 1))
		s.Name, s.Err = path.Base(ref.text), cmp.Or(s.Err, err)
	}
	for _, part := range r.node.get("allOf").list() {
		s.include(r.part(part, depth))
	}
	if variants := r.node.variants(); len(variants) > 0 {
		s.include(r.union(variants, s.Discriminator, depth))
	}
	s.require(r.node.get("required").strings())
	return s
}

func (n *node) variants() []*node { return slices.Concat(n.get("oneOf").list(), n.get("anyOf").list()) }

// part reads one schema of an allOf. A variant often includes its own parent that way, and then means
// what the parent says itself, and not the other variants.
func (r Ref) part(n *node, depth int) *Schema {
	parent, _ := r.document.files.follow(n) // resolve reports the flaw
	isSelf := func(variant *node) bool {
		target, _ := r.document.files.follow(variant)
		return target == r.node
	}
	if !slices.ContainsFunc(parent.variants(), isSelf) {
		return r.document.ref(n).resolve(depth + 1)
	}
	s := r.document.ref(parent).own()
	for _, inherited := range parent.get("allOf").list() {
		s.include(r.document.ref(inherited).resolve(depth + 1))
	}
	s.require(parent.get("required").strings())
	s.origin = nil
	return s
}

func (s *Schema) require(names []string) {
	required := map[string]bool{}
	for _, name := range names {
		required[name] = true
	}
	for i, p := range s.Properties {
		s.Properties[i].Required = p.Required || required[p.Name]
	}
}

// own reads what the node says itself.
func (r Ref) own() *Schema {
	n, d := r.node, r.document
	s := &Schema{
		Format: n.get("format").string(), Description: cmp.Or(n.get("description").string(), n.get("title").string()),
		Default: n.get("default").value(), Example: n.get("example").value(), Limits: limits(n),
		ReadOnly: n.get("readOnly").isTrue(), WriteOnly: n.get("writeOnly").isTrue(),
		Deprecated: n.get("deprecated").isTrue(), Unique: n.get("uniqueItems").isTrue(),
		Nullable: n.get("nullable").isTrue() || n.get("x-nullable").isTrue() || slices.Contains(n.get("type").strings(), "null"),
		Items:    d.ref(n.get("items")), Values: d.ref(n.get("additionalProperties")),
		Discriminator: cmp.Or(n.get("discriminator", "propertyName").string(), n.get("discriminator").string()),
	}
	if examples := n.get("examples").list(); s.Example == nil && len(examples) > 0 {
		s.Example = examples[0].value()
	}
	for name, property := range n.get("properties").entries() {
		// Some documents say "required: true" on the property, as draft 3 of JSON Schema did.
		s.Properties = append(s.Properties, Property{Name: name, Schema: d.ref(property), Required: property.get("required").isTrue()})
	}
	types := slices.DeleteFunc(n.get("type").strings(), func(name string) bool { return name == "null" || name == "" })
	switch {
	case len(types) > 0:
		s.Kind = kindOf(types[0])
		for _, other := range types[1:] {
			s.Kind = commonKind(s.Kind, kindOf(other))
		}
	case len(s.Properties) > 0 || !s.Values.IsZero():
		s.Kind = Object
	case !s.Items.IsZero():
		s.Kind = Array
	case len(s.Enum) > 0 && !slices.ContainsFunc(s.Enum, func(v any) bool { _, isText := v.(string); return !isText }):
		s.Kind = String
	}
	if len(s.Properties) > 0 || !s.Items.IsZero() || !s.Values.IsZero() {
		s.origin = n
	}
	return s
}

func limits(n *node) Limits {
	l := Limits{
		Pattern: n.get("pattern").string(),
		// An exclusive bound is taken as inclusive, which leaves one value for the server to refuse.
		Minimum:   cmp.Or(n.get("minimum").number(), n.get("exclusiveMinimum").number()),
		Maximum:   cmp.Or(n.get("maximum").number(), n.get("exclusiveMaximum").number()),
		MinLength: cmp.Or(n.get("minLength").count(), n.get("minItems").count()),
		MaxLength: cmp.Or(n.get("maxLength").count(), n.get("maxItems").count()),
	}
	for _, allowed := range append([]*node{n.get("const")}, n.get("enum").list()...) {
		if v := allowed.value(); v != nil {
			l.Enum = append(l.Enum, v)
		}
	}
	return l
}
