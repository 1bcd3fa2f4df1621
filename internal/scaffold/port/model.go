package port

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	library "github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/schema"
)

// structure is a Go struct, and the statements of its Describe method, whose receiver is m.
type structure struct {
	Name     string
	Comment  string
	Fields   []member
	Describe []string

	path []string // of the attribute where it was first met
	word []string // the same, with each collection in the singular
}

// member is a field of a structure. Its type is prefix, then base or the name of inner.
type member struct {
	Name, Tag    string
	prefix, base string
	inner        *structure
}

func (m member) Type() string {
	if m.inner != nil {
		return m.prefix + m.inner.Name
	}
	return m.prefix + m.base
}

// place is where an object lies within a model.
type place struct {
	path, word        []string
	output, writeOnly bool // an attribute around it is read-only, or write-only
	typed             bool // it is part of an attribute's type, where anything may be null
}

// modeller makes the structures of one model. Objects that are alike in name, fields and text share one.
type modeller struct {
	role   role
	shared map[string]*structure
	gap    func(path []string, what string)
}

func (m *modeller) structure(o *schema.Object, at place) *structure {
	s := &structure{path: at.path, word: at.word}
	if calls := documentation(o.Docs); calls != "" && len(at.path) == 0 {
		s.Describe = append(s.Describe, "plumb.Object(s, m)"+calls)
	}
	names := reserving("Describe")
	for _, f := range slices.SortedStableFunc(slices.Values(o.Fields), func(a, b *schema.Field) int { return rank(a) - rank(b) }) {
		if !library.IsValidName(f.Name) {
			m.gap(append(slices.Clip(at.path), strconv.Quote(f.Name)), "it is left out, as Plumb's names have only a-z, 0-9 and _")
			continue
		}
		name := exported(f.Name)
		m.addField(s, names.claim(name, name+"Value"), f, at)
	}
	key := fmt.Sprintf("%q %#v %q", at.word[max(len(at.word)-1, 0):], s.Fields, s.Describe)
	if m.shared[key] == nil {
		m.shared[key] = s
	}
	return m.shared[key]
}

// rank orders fields as a reader looks for them.
func rank(f *schema.Field) int {
	switch {
	case f.Name == "id":
		return 0
	case f.Name == "timeouts":
		return 5
	case f.Required:
		return 1
	case f.Optional:
		return 2
	case f.Block:
		return 3
	}
	return 4
}

func (m *modeller) addField(s *structure, name string, f *schema.Field, at place) {
	if len(at.path) == 0 && m.isTimeouts(f) {
		m.addTimeouts(s, name, f)
		return
	}
	if len(at.path) == 0 && m.role == resource && f.IsImplicitID() {
		f = &schema.Field{Name: f.Name, Type: f.Type, Computed: true}
	}
	inside := place{
		path: append(slices.Clip(at.path), f.Name), word: append(slices.Clip(at.word), f.Name),
		output: at.output || m.role != provider && f.IsReadOnly(), writeOnly: at.writeOnly || f.WriteOnly,
		typed: f.Nesting == schema.Leaf,
	}
	layers, body, leaf := f.Unwrap()
	if f.Nesting == schema.Leaf && !isExpressible(f.Type, true) {
		m.gap(inside.path, "it is dynamic, as Plumb has no such type as "+schema.TypeName(f.Type))
		layers, body, leaf = nil, nil, cty.DynamicPseudoType
	}
	if len(layers) > 0 {
		inside.word[len(at.word)] = singular(f.Name)
	}

	field := member{Name: name, base: goTypes[leaf.FriendlyName()]}
	if body != nil {
		field.inner = m.structure(body, inside)
	}
	options, pointer := m.presence(f, at, len(layers) > 0 || leaf == cty.DynamicPseudoType && body == nil, body != nil)
	if pointer {
		field.prefix = "*"
	}
	for _, layer := range layers {
		field.prefix += map[schema.Nesting]string{schema.List: "[]", schema.Set: "[]", schema.Map: "map[string]"}[layer]
	}
	for _, option := range []struct {
		name string
		when bool
	}{
		{"set", len(layers) > 0 && layers[0] == schema.Set},
		{"object", body != nil && f.Nesting == schema.Leaf && !at.typed},
		{"sensitive", f.Sensitive},
		{"writeonly", f.WriteOnly && !at.writeOnly},
	} {
		if option.when {
			options = append(options, option.name)
		}
	}
	field.Tag = tag(name, f.Name, options)
	s.Fields = append(s.Fields, field)
	s.Describe = append(s.Describe, describe(field, f, layers)...)
}

var goTypes = map[string]string{"string": "string", "number": "float64", "bool": "bool", "dynamic": "plumb.Dynamic"}

// presence returns the options that say who sets the field, and whether it must be a pointer to be null.
func (m *modeller) presence(f *schema.Field, at place, nilable, isObject bool) (options []string, pointer bool) {
	computed := f.Computed && m.role != provider
	switch {
	case f.Block && f.MinItems > 0 && f.Nesting != schema.Group:
		return []string{"block", "required"}, false
	case f.Block:
		return []string{"block"}, f.Nesting == schema.Single
	case at.output:
		return nil, isObject && !nilable
	case f.Required && !at.typed:
		return nil, false
	case computed && f.Optional:
		return []string{"optional", "computed"}, !nilable
	case computed:
		return []string{"computed"}, isObject && !nilable
	case nilable || f.Type == cty.String:
		return []string{"optional"}, false
	}
	return nil, true
}

func tag(goName, name string, options []string) string {
	text := strings.Join(append([]string{""}, options...), ",")
	if !isEvident(goName, name) {
		text = name + text
		if !strings.Contains(name, "_") {
			text += "," // or a name such as key would be taken for an option
		}
	}
	if text == "" {
		return ""
	}
	return "`tf:" + strconv.Quote(text) + "`"
}

// describe returns the statements for what a tag cannot say.
func describe(field member, f *schema.Field, layers []schema.Nesting) (statements []string) {
	calls := documentation(f.Docs)
	if len(layers) > 0 && f.Block && f.MinItems > 1 {
		calls += fmt.Sprintf(".MinLength(%d)", f.MinItems)
	}
	if len(layers) > 0 && f.Block && f.MaxItems > 0 {
		calls += fmt.Sprintf(".MaxLength(%d)", f.MaxItems)
	}
	address := "&m." + field.Name
	if calls != "" {
		builder, subject := "Attr", address
		switch typed, isScalar := builders[field.base]; {
		case len(layers) > 0 && layers[0] == schema.Map:
			builder = "Map"
		case len(layers) > 0:
			builder = "List"
		case isScalar && field.inner == nil && field.prefix == "*":
			builder, subject = typed, address[1:]
		case isScalar && field.inner == nil:
			builder = typed
		}
		statements = append(statements, fmt.Sprintf("plumb.%s(s, %s)%s", builder, subject, calls))
	}
	for i := 1; i < len(layers); i++ {
		each := "Each"
		if layers[i-1] == schema.Map {
			each = "EachValue"
		}
		if address = fmt.Sprintf("plumb.%s(s, %s)", each, address); layers[i] == schema.Set {
			statements = append(statements, fmt.Sprintf(`plumb.Attr(s, %s).Tag(",set")`, address))
		}
	}
	return statements
}

var builders = map[string]string{"string": "String", "float64": "Float", "bool": "Bool"}

func documentation(docs schema.Docs) (calls string) {
	if text := strings.TrimSpace(docs.Description); text != "" {
		calls = ".Doc(" + strconv.Quote(text) + ")"
	}
	if docs.Deprecated {
		calls += ".Deprecated(" + strconv.Quote(cmp.Or(docs.DeprecationMessage, "It may be removed in a later version.")) + ")"
	}
	return calls
}

// isExpressible reports whether a Go type can stand for ty.
func isExpressible(ty cty.Type, mayBeDynamic bool) bool {
	switch {
	case ty.IsCollectionType():
		return isExpressible(ty.ElementType(), false)
	case ty.IsObjectType():
		for name, part := range ty.AttributeTypes() {
			if !library.IsValidName(name) || !isExpressible(part, mayBeDynamic) {
				return false
			}
		}
		return true
	}
	return ty.IsPrimitiveType() || mayBeDynamic && ty == cty.DynamicPseudoType
}
