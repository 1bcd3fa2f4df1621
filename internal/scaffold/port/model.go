package port

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/schema"
)

// structure is a Go struct or named collection, and the statements of its Describe method, whose receiver is m.
type structure struct {
	Name       string
	Comment    string
	Fields     []member
	Collection *member // in place of Fields
	Describe   []string

	isTuple, usesTime bool
	path              []string // of the attribute where it was first met
	word              []string // the same, with each collection in the singular
}

// place is where an object lies within a model.
type place struct {
	path, word        []string
	output, writeOnly bool // an attribute around it is read-only, or write-only
	typed             bool // it is part of a type, where a key may be any text
	dynamicMap        bool // it is in a map that holds a dynamic value
	uniform           bool // it is in a collection of nested attributes, whose elements have one type
}

// to returns the path of a field here.
func (at place) to(name string) []string { return append(slices.Clip(at.path), name) }

// modeller makes the structures of one model. Objects that are alike in name, fields and text share one.
type modeller struct {
	role   role
	shared map[string]*structure
	gap    func(path []string, what string)
}

func (m *modeller) structure(o *schema.Object, at place) *structure {
	s := &structure{path: at.path, word: at.word}
	if len(at.path) == 0 {
		s.describeUntyped("m", documentation(o.Docs))
	}
	names := gosource.Reserving("Describe")
	for _, f := range slices.SortedStableFunc(slices.Values(o.Fields), func(a, b *schema.Field) int { return rank(a) - rank(b) }) {
		if !m.admits(f, at) {
			continue
		}
		switch name := names.Claim(gosource.Exported(f.Name), gosource.Exported(f.Name)+"Value"); {
		case len(at.path) == 0 && m.isTimeouts(f):
			m.addTimeouts(s, name, f)
		case len(at.path) == 0 && m.role == resource && f.IsImplicitID():
			m.addField(s, name, &schema.Field{Name: f.Name, Type: f.Type, Computed: true}, at)
		default:
			m.addField(s, name, f, at)
		}
	}
	// A function's parameter has no tag to say that it is of an object type.
	if m.role == function && slices.ContainsFunc(o.Fields, func(f *schema.Field) bool { return !attrtree.IsValidName(f.Name) }) {
		s.Describe = append(s.Describe, `plumb.Object(s, m).Tag(",object")`)
	}
	return m.share(s)
}

// tuple returns a struct with a field for each element.
func (m *modeller) tuple(ty cty.Type, at place) *structure {
	s := &structure{isTuple: true, path: at.path, word: at.word}
	if m.role == function {
		s.Describe = []string{`plumb.Object(s, m).Tag(",tuple")`} // a parameter has no tag
	}
	for i, element := range ty.TupleElementTypes() {
		name := "element" + strconv.Itoa(i)
		m.addField(s, gosource.Exported(name), &schema.Field{Name: name, Type: element, Required: true}, at)
	}
	return m.share(s)
}

// share returns the first structure that is like s.
func (m *modeller) share(s *structure) *structure {
	key := fmt.Sprintf("%q %t %#v %q", s.word[max(len(s.word)-1, 0):], s.isTuple, s.Fields, s.Describe)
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

// addIdentity gives each attribute of an identity a field of its own, as a schema does not say which
// of the resource's attributes, if any, has the same value.
func (m *modeller) addIdentity(s *structure, identity *schema.Object) {
	names := gosource.Namespace{}
	for _, field := range s.Fields {
		names[field.Name] = true
	}
	for _, f := range identity.Fields {
		if !attrtree.IsValidName(f.Name) {
			m.gap([]string{"identity", strconv.Quote(f.Name)}, invalidName)
			continue
		}
		field := m.member(names.Claim("Identity"+gosource.Joined(f.Name)), f, place{path: []string{"identity"}})
		options := []string{"private", "identity"}
		if field.pointer = f.Optional && !field.isNilable(); f.Optional && !field.pointer {
			options = append(options, "optional")
		}
		field.Tag = gosource.Tag(field.Name, f.Name, options)
		s.add(field, f.Docs, "")
	}
}
