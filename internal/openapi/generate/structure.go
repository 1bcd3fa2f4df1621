package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// structure is a Go struct, and the statements of its Describe method, whose receiver is m.
type structure struct {
	Name, Comment string
	Fields        []*field
	Describe      []string

	owner *unit // nil if several use it
	inner []*structure
}

// field is a field of a structure.
type field struct {
	Name, Type, Tag string
	attribute       *model.Attribute
}

func (f *field) isPointer() bool { return strings.HasPrefix(f.Type, "*") }

// address is how Describe names the field's value.
func (f *field) address() string {
	if f.isPointer() {
		return "m." + f.Name
	}
	return "&m." + f.Name
}

func (s *structure) field(attribute string) *field {
	return s.Fields[slices.IndexFunc(s.Fields, func(f *field) bool { return f.attribute.Name == attribute })]
}

// scope is what holds of all fields of a struct.
type scope struct {
	isResource, isList bool
	updatable          bool     // the resource has an update
	output             bool     // an attribute around the struct is computed as a whole
	path               []string // of that attribute, with each collection in the singular
}

func (g *generator) structure(u *unit, attributes model.Attributes, in scope) *structure {
	s := &structure{owner: u}
	names := gosource.Reserving("Describe", "Customize")
	for _, a := range attributes {
		f := &field{Name: names.Claim(gosource.Exported(a.Name), gosource.Exported(a.Name)+"Value"), attribute: a}
		inside := scope{isResource: in.isResource, updatable: in.updatable, output: !a.IsArgument(), path: append(slices.Clip(in.path), a.Name)}
		if a.Type.Element != nil {
			inside.path[len(in.path)] = gosource.Singular(a.Name)
		}
		if f.Type = g.goType(u, s, a.Type, inside); needsPointer(a) {
			f.Type = "*" + f.Type
		}
		f.Tag = gosource.Tag(f.Name, a.Name, tfOptions(f, in), apiTag(a, in)...)
		s.Fields = append(s.Fields, f)
	}
	for _, f := range s.Fields {
		s.Describe = append(s.Describe, g.declarations(s, f)...)
	}
	return s
}

var goTypes = map[model.Kind]string{
	model.String: "string", model.Integer: "int64", model.Number: "float64", model.Boolean: "bool", model.JSON: "json.RawMessage",
}

// scalarType spells a type that holds no object.
func scalarType(t model.Type) string {
	if t.Element != nil {
		return collectionPrefix(t) + scalarType(*t.Element)
	}
	return goTypes[t.Kind]
}

func collectionPrefix(t model.Type) string {
	if t.Kind == model.Map {
		return "map[string]"
	}
	return "[]"
}

func (g *generator) goType(u *unit, outer *structure, t model.Type, in scope) string {
	switch {
	case t.Innermost().Kind != model.Object:
		return scalarType(t)
	case t.Element != nil:
		return collectionPrefix(t) + g.goType(u, outer, *t.Element, in)
	}
	s := g.nested(u, t, in)
	outer.inner = append(outer.inner, s)
	return s.Name
}

// nested returns the struct of an object. Answers embed the same few objects again and again, and one struct
// for all that are alike is what keeps a large provider quick to compile.
func (g *generator) nested(u *unit, t model.Type, in scope) *structure {
	s := g.structure(u, t.Attributes, in)
	var content strings.Builder
	for _, f := range s.Fields {
		fmt.Fprintln(&content, f.Name, f.Type, f.Tag)
	}
	fmt.Fprint(&content, t.Name, s.Describe)
	if known := g.byContent[content.String()]; known != nil {
		if known.owner != u {
			known.share()
		}
		return known
	}
	var candidates []string
	if len(gosource.Words(t.Name)) > 0 {
		candidates = append(candidates, gosource.Exported(model.Snake(t.Name)))
	}
	for i := range slices.Backward(in.path) {
		candidates = append(candidates, u.Model+gosource.Joined(strings.Join(in.path[i:], "_")))
	}
	s.Name, s.Comment = g.identifiers.Claim(candidates...), "the object in "+u.Type+"."+strings.Join(in.path, ".")
	g.byContent[content.String()], g.structures = s, append(g.structures, s)
	return s
}

func (s *structure) share() {
	if s.owner != nil {
		s.owner, s.Comment = nil, s.Comment+", and in other types"
		for _, inner := range s.inner {
			inner.share()
		}
	}
}

// needsPointer reports whether null must be told from the zero of the attribute's type.
func needsPointer(a *model.Attribute) bool {
	switch kind := a.Type.Kind; {
	case a.Required || a.Default != nil || !kind.IsScalar() && kind != model.Object:
		return false
	case a.Optional:
		return a.Computed || kind != model.String
	default:
		return kind == model.Object || a.Type.Nullable && !a.InRoute
	}
}
