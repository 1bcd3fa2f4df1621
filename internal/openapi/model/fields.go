package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
)

// views are the schemas of one value in the bodies of a create and an update, and in the answers to a read and a
// create. Each is nil where the value does not occur.
type views struct{ create, update, read, created *document.Schema }

func (v views) input() *document.Schema { return cmp.Or(v.create, v.update) }

// lead returns the schema that decides the value's type.
func (v views) lead() *document.Schema { return cmp.Or(v.create, v.update, v.read, v.created) }

func (v views) all() []*document.Schema {
	return slices.DeleteFunc([]*document.Schema{v.create, v.update, v.read, v.created}, func(s *document.Schema) bool { return s == nil })
}

// inner returns the views of a collection's elements.
func (v views) inner(element func(*document.Schema) document.Ref) views {
	of := func(s *document.Schema) *document.Schema {
		if s == nil {
			return nil
		}
		return element(s).Resolve()
	}
	return views{of(v.create), of(v.update), of(v.read), of(v.created)}
}

// place is where a field is in one view of its object.
type place struct {
	document.Property
	path   string
	schema *document.Schema
}

// field is one property, in each view of its object.
type field struct {
	name                          string
	create, update, read, created place
}

func (f *field) views() views {
	return views{f.create.schema, f.update.schema, f.read.schema, f.created.schema}
}

// collectFields pairs the properties of an object's views, by their names in snake case. It takes those of
// the nested objects in flatten for the object's own, and leaves out the paths in skip.
func collectFields(v views, flatten, skip []string) (fields []*field) {
	byKey := map[string]*field{}
	collect := func(object *document.Schema, slot func(*field) *place, admits func(*document.Schema) bool) {
		for _, p := range places(object, flatten) {
			if p.Name == "" || !admits(p.schema) || slices.Contains(skip, p.path) {
				continue
			}
			key := p.path[:strings.LastIndex(p.path, ".")+1] + nestedName(p.Name)
			if f := byKey[key]; f != nil && slot(f).schema != nil || Snake(p.Name) == "" {
				key = " " + p.path // two names that differ only in spelling
			}
			if byKey[key] == nil {
				byKey[key] = &field{name: p.Name}
				fields = append(fields, byKey[key])
			}
			*slot(byKey[key]) = p
		}
	}
	isWritten := func(s *document.Schema) bool { return !s.ReadOnly }
	isRead := func(s *document.Schema) bool { return !s.WriteOnly }
	collect(v.create, func(f *field) *place { return &f.create }, isWritten)
	collect(v.update, func(f *field) *place { return &f.update }, isWritten)
	collect(v.read, func(f *field) *place { return &f.read }, isRead)
	collect(v.created, func(f *field) *place { return &f.created }, isRead)
	return fields
}

func places(object *document.Schema, flatten []string) []place {
	if object == nil {
		return nil
	}
	var own, flattened []place
	for _, p := range object.Properties {
		schema := p.Schema.Resolve()
		if !slices.Contains(flatten, p.Name) || len(schema.Properties) == 0 {
			own = append(own, place{p, Path(p.Name), schema})
			continue
		}
		for _, inner := range schema.Properties {
			flattened = append(flattened, place{inner, Path(p.Name, inner.Name), inner.Schema.Resolve()})
		}
	}
	return append(own, flattened...)
}

// agree reports whether an answer of one schema can be stored in an attribute of the other.
func agree(input, answer *document.Schema) bool {
	if input.Kind == document.Array && answer.Kind == document.Array {
		input, answer = input.Items.Resolve(), answer.Items.Resolve()
	}
	return input.Kind == answer.Kind || input.Kind == document.Any || answer.Kind == document.Any || input.Kind.IsScalar() && answer.Kind.IsScalar()
}

// reference finds an input that names an object within an answer that has the whole object: labels = [1]
// comes back as labels = [{id = 1}]. It returns the object's field, or nothing.
func reference(input, answer *document.Schema, candidates ...string) string {
	if input.Kind == document.Array && answer.Kind == document.Array {
		input, answer = input.Items.Resolve(), answer.Items.Resolve()
	}
	for _, name := range candidates {
		if s := answer.At(name); s != nil && s.Kind == input.Kind && s.Kind.IsScalar() {
			return name
		}
	}
	return ""
}

// findReference gives an input its place in the answer, where that has another name or is within another object.
func (f *field) findReference(siblings map[string]*field) {
	input, whole, candidates := f.views().input(), f.read, []string{"slug", "login", "username", "name", "key", "id"}
	if input == nil || whole.schema != nil && agree(input, whole.schema) {
		return
	}
	if flag := siblings["is_"+Snake(f.name)]; whole.schema == nil && input.Kind == document.Boolean && flag != nil && flag.views().input() == nil {
		f.read = flag.read // admin comes back as is_admin
		return
	}
	for suffix, plural := range map[string]string{"_id": "", "_ids": "s"} {
		if stem, found := strings.CutSuffix(Snake(f.name), suffix); found && whole.schema == nil && siblings[stem+plural] != nil {
			whole, candidates = siblings[stem+plural].read, []string{"id"}
		}
	}
	f.read = place{}
	if whole.schema == nil {
		return
	}
	if name := reference(input, whole.schema, candidates...); name != "" {
		f.read = place{path: whole.path + "." + name, schema: input}
	}
}
