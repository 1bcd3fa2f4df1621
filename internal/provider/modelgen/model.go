// Package modelgen generates resource models, configurations of them and an API that serves them,
// for property tests of the provider library.
package modelgen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Model is a generated struct, with what its Describe method would declare. It always has a computed id.
type Model struct {
	Go reflect.Type
	// Schema is the compiled model, by which values of it are laid out.
	Schema *attrtree.Model
	// Immutable says that the resource has no Update.
	Immutable bool

	root *shape
	// unknownTo is the shape whose quirk is not declared, and advice what is declared in its place.
	unknownTo *shape
	advice    []string
}

// shape is a field, or the elements of a collection.
type shape struct {
	name   string
	kind   value.Kind
	leaf   *leaf
	fields []*shape
	elem   *shape

	pointer     bool
	options     []string // of the tag
	declares    []string // what Describe says: the cases of declare
	changesWith *shape

	goType reflect.Type
	node   *attrtree.Node
}

// leaf is a scalar type. Each row of meanings holds the spellings of one value.
type leaf struct {
	goType   reflect.Type
	kind     value.Kind
	meanings [][]string
	form     *attrtree.Form
}

var leaves = []*leaf{
	{reflect.TypeFor[string](), value.String, [][]string{{"a"}, {"b"}, {"é"}, {""}}, nil},
	{reflect.TypeFor[string](), value.String, [][]string{{"a", "A"}, {"b", "B"}, {"c", "C"}, {""}}, &attrtree.CaseForm},
	{reflect.TypeFor[bool](), value.Bool, [][]string{{"true"}, {"false"}}, nil},
	{reflect.TypeFor[int16](), value.Number, [][]string{{"1"}, {"0"}, {"-300"}}, nil},
	{reflect.TypeFor[float32](), value.Number, [][]string{{"0.1", "0.100000001"}, {"0"}, {"2.5"}}, nil},
	{reflect.TypeFor[time.Duration](), value.String, [][]string{{"1h", "60m"}, {"0s", "0h"}, {"1m30s", "90s"}}, nil},
	{reflect.TypeFor[time.Time](), value.String, [][]string{{"2030-01-01T00:00:00Z", "2030-01-01T01:00:00+01:00"}, {"2031-01-01T00:00:00Z"}}, nil},
}

// place holds what the way down to a shape rules out.
type place struct {
	depth       int
	blockBody   bool // blocks may be written here
	filled      bool // the parent is made from defaults, so nothing is required
	noDynamic   bool
	noWriteOnly bool
}

const maxDepth = 3

// Models generates models that the library accepts.
func Models() *rapid.Generator[*Model] {
	return rapid.Custom(func(t *rapid.T) *Model {
		root := object(t, place{blockBody: true}, false)
		root.addQuirks(t, false)
		root.fields = append(root.fields, &shape{name: "id", kind: value.String, leaf: leaves[0], options: []string{"computed"}})
		m := &Model{Go: root.build(), Immutable: oneIn(t, 8), root: root}
		var err error
		m.Schema, err = attrtree.Compile(m.Go, attrtree.Options{Language: language, Extra: []func(*attrtree.Scope, any){m.describe}, Immutable: m.Immutable})
		if err != nil {
			t.Fatalf("the library refuses %s: %v", m, err)
		}
		root.bind(m.Schema.Root)
		return m
	})
}

// oneIn is true about once in n draws, and shrinks to false.
func oneIn(t *rapid.T, n int) bool {
	// The remainder evens out rapid's taste for small and extreme numbers.
	return rapid.Uint64().Draw(t, "chance")%1009%uint64(n) == uint64(n-1)
}

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "choice") }

func scalar(t *rapid.T) *shape {
	l := pick(t, leaves...)
	return &shape{kind: l.kind, leaf: l}
}

func (s *shape) with(options ...string) *shape {
	s.options = append(s.options, options...)
	return s
}

func (s *shape) named(name string) *shape {
	s.name = name
	return s
}

func object(t *rapid.T, at place, keyed bool) *shape {
	s := &shape{kind: value.Object}
	for i := range pick(t, 2, 3, 1, 4) {
		var f *shape
		if keyed && i == 0 {
			f = scalar(t).with("key")
		} else {
			f = field(t, at, s.fields)
		}
		f.name = fmt.Sprint("f", i)
		if f.isConfigurable() && !f.has("writeonly") && oneIn(t, 8) {
			f.declares = append(f.declares, pick(t, "replace", "replace if configured", "replace if it grows"))
		}
		if oneIn(t, 20) {
			f.declares = append(f.declares, "idle modifier")
		}
		s.fields = append(s.fields, f)
	}
	return s
}

func field(t *rapid.T, at place, earlier []*shape) *shape {
	if at.depth < maxDepth && oneIn(t, 2+at.depth) {
		return nested(t, at)
	}
	s := scalar(t)
	if oneIn(t, 12) {
		s = (&shape{kind: value.Object, fields: []*shape{scalar(t).named("f0"), scalar(t).named("f1")}}).with("tuple")
	}
	switch {
	case oneIn(t, 4):
		s = collection(t, s)
	case !at.noDynamic && oneIn(t, 6):
		s = (&shape{kind: value.Dynamic})
		if oneIn(t, 3) {
			s = collection(t, s)
		}
		return s.with(pick(t, "optional", "computed", "volatile"))
	}
	nilable := s.elem != nil
	switch role := pick(t, "required", "optional", "pointer", "default", "chosen", "computed", "volatile", "follows", "noread", "writeonly"); {
	case role == "required" && !at.filled:
	case role == "optional" && (nilable || s.leaf != nil && s.leaf.goType.Kind() == reflect.String):
		s.with("optional")
	case role == "default":
		s.declares, s.pointer = []string{"default"}, oneIn(t, 4)
		if oneIn(t, 4) {
			s.declares = append(s.declares, "keep prior")
		}
	case role == "chosen":
		s.with("optional", "computed").pointer = !nilable
	case role == "computed" || role == "volatile":
		s.with(role)
	case role == "follows" && len(earlier) > 0 && !earlier[0].has("writeonly"):
		s.changesWith = earlier[0]
	case role == "noread" || role == "writeonly" && !at.noWriteOnly && !s.has("set") && (s.elem == nil || !s.elem.has("set")):
		s.with(role).pointer = true
	default:
		s.pointer = true
	}
	return s
}

// collection wraps elem in a list, an unordered list, a set or a map, and now and then in two.
func collection(t *rapid.T, elem *shape) *shape {
	s := &shape{kind: value.List, elem: elem}
	switch option := pick(t, "list", "unordered", "set", "map"); option {
	case "map":
		s.kind = value.Map
	case "unordered", "set":
		s.with(option)
	}
	if elem.leaf != nil && oneIn(t, 6) {
		return collection(t, s)
	}
	return s
}

func nested(t *rapid.T, at place) *shape {
	block := at.blockBody && oneIn(t, 2)
	role := pick(t, "optional", "pointer", "required", "chosen", "computed", "volatile")
	if block && role != "pointer" || at.filled && role == "required" {
		role = "optional"
	}
	inner := place{depth: at.depth + 1, blockBody: block, noDynamic: at.noDynamic, noWriteOnly: at.noWriteOnly || role != "pointer" && role != "required" && !block}
	var s *shape
	if oneIn(t, 3) {
		inner.filled = role == "optional"
		s = object(t, inner, false)
		s.addQuirks(t, false)
		s.pointer = role == "pointer" || role == "chosen"
		if block && s.pointer && oneIn(t, 2) {
			s.with("group")
			s.fields = append(s.fields, scalar(t).named("needed"))
		}
	} else {
		s = collection(t, &shape{})
		inner.noDynamic, inner.noWriteOnly = at.noDynamic || !block || s.has("set"), inner.noWriteOnly || s.has("set")
		if s.kind == value.Map && !inner.noDynamic {
			inner.noDynamic = oneIn(t, 2)
			inner.noWriteOnly = inner.noWriteOnly || !inner.noDynamic
		}
		s.elem = object(t, inner, s.kind != value.Map && oneIn(t, 2))
		s.elem.addQuirks(t, s.kind != value.Map)
		s.pointer = role == "pointer" && !block
	}
	if block {
		s.with("block")
	}
	switch role {
	case "chosen":
		s.with("optional", "computed")
	case "optional", "computed", "volatile":
		s.with(role)
	}
	return s
}

// String spells the model much as Go would.
func (m *Model) String() string {
	return fmt.Sprintf("%s, immutable %t", m.root.spell(""), m.Immutable)
}

// GoString keeps rapid's report of a draw short.
func (m *Model) GoString() string { return m.String() }

func (s *shape) spell(indent string) string {
	text := "any"
	switch {
	case s.leaf != nil:
		text = s.leaf.goType.String()
		if s.leaf.form != nil {
			text += "(any case)"
		}
	case s.elem != nil:
		text = s.kind.String() + " of " + s.elem.spell(indent)
	case s.kind == value.Object:
		text = "{\n"
		for _, f := range s.fields {
			text += indent + "  " + f.name + " " + f.spell(indent+"  ") + "\n"
		}
		text += indent + "}"
	}
	notes := slices.Concat(s.declares, s.options)
	if s.changesWith != nil {
		notes = append([]string{"changes with " + s.changesWith.name}, notes...)
	}
	if s.pointer {
		text = "*" + text
	}
	if len(notes) > 0 {
		text += " `" + strings.Join(notes, ",") + "`"
	}
	return text
}
