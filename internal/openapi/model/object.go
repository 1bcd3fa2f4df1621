package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/wire"
)

// position is where an attribute lies within a type.
type position struct {
	prefix      string             // the dotted names of the attributes around it, and a dot
	around      []*document.Schema // the objects around it
	output      bool               // an attribute around it is only read
	outputDepth int                // how many of the objects around it are only read
	unread      bool               // an attribute around it is never returned
	unchanging  bool               // no update changes an attribute around it
	untyped     bool               // the document does not say what the answer has here
}

func (at position) path() string { return strings.TrimSuffix(at.prefix, ".") }

// nested returns the attributes of an object within an attribute.
func (b *builder) nested(v views, at position) Attributes {
	if at.output {
		at.outputDepth++
		return b.object(views{read: v.lead()}, nil, at)
	}
	// Whether the object is sent at all is for its own attribute to say.
	typed := func(s *document.Schema) *document.Schema {
		if s == nil || len(s.Properties) == 0 {
			return nil
		}
		return s
	}
	v = views{create: v.input(), update: cmp.Or(typed(v.update), v.create), read: typed(v.read)}
	at.untyped = v.read == nil
	return b.object(v, nil, at)
}

// object returns the attributes of an object. It leaves out the paths in skip.
func (b *builder) object(v views, skip []string, at position) (attributes Attributes) {
	var flatten []string
	if at.prefix == b.flattenAt {
		flatten = b.flatten
	}
	at.around = append(slices.Clip(at.around), v.lead())
	fields := collectFields(v, flatten, skip)
	siblings := map[string]*field{}
	for _, f := range fields {
		siblings[Snake(f.name)] = f
	}
	names, usualName := gosource.Namespace{}, nestedName
	if at.prefix == "" {
		usualName = AttributeName
	}
	discriminator, properties, isUsed := "", map[string]document.Property{}, map[string]bool{}
	for _, f := range fields {
		f.findReference(siblings)
		name := b.rename(at.prefix, claim(names, usualName(f.name)))
		a := b.attribute(name, f, at)
		if a == nil {
			continue
		}
		if v.input() != nil && f.name == v.input().Discriminator && a.Required && a.Type.Kind == String {
			discriminator = name
		}
		if isUsed[name] {
			b.fail(b.settings(at.prefix, name).Range, "%s would have two attributes named %s. Rename the other one too.", b.name, name)
		}
		isUsed[name] = true
		attributes, properties[name] = append(attributes, a), f.create.Property
	}
	attributes = append(attributes, b.undocumented(attributes, at)...)
	b.addConditions(attributes, discriminator, properties, at)
	return attributes
}

// claim returns a name that is not yet taken in its object.
func claim(names gosource.Namespace, name string) string {
	if names[name] {
		name += "_"
		names[name] = true // so that it is numbered
	}
	return names.Claim(name)
}

// undocumented returns the attributes that the document lacks: arguments that the author gives a type
// to, and at the top, the fields that the server was seen to return.
func (b *builder) undocumented(known Attributes, at position) (added Attributes) {
	for _, authored := range b.authored {
		name, isHere := strings.CutPrefix(authored.Name, at.prefix)
		if !isHere || strings.Contains(name, ".") || b.seen[authored.Name] || authored.Type == nil || authored.From != "" || slices.Contains(b.placeholders, authored.Name) {
			continue
		}
		here := place{path: Path(name), schema: &document.Schema{}}
		f := &field{name: name, read: here}
		if !at.output && (authored.ReadAs == nil || authored.CreateAs != nil || authored.UpdateAs != nil) {
			f.create, f.update = here, here
		}
		added = appendKnown(added, b.attribute(nestedName(name), f, at))
	}
	if at.prefix != "" {
		return added
	}
	for _, path := range slices.Sorted(maps.Keys(b.facts.Outputs)) {
		name := b.rename("", AttributeName(strings.Join(wire.Path(path).Keys(), "_")))
		t, isNamed := namedTypes[b.facts.Outputs[path].Or("")]
		if b.seen[name] || !isNamed || !validPath.MatchString(path) || slices.ContainsFunc(known, func(a *Attribute) bool { return a.Read == path }) {
			continue
		}
		b.learnedTypes[name] = t
		added = appendKnown(added, b.attribute(name, &field{name: name, read: place{path: path, schema: &document.Schema{}}}, at))
	}
	return added
}

func appendKnown(attributes Attributes, a *Attribute) Attributes {
	if a == nil {
		return attributes
	}
	return append(attributes, a)
}
