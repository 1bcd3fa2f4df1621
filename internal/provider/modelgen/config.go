package modelgen

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Config draws a valid configuration in which all is known. Values come from small pools, so that
// elements often repeat and nearly match.
func (m *Model) Config(t *rapid.T) value.Value { return m.root.present(t) }

// Edit draws a valid configuration near config: some values change, come, go, move or are respelled.
func (m *Model) Edit(t *rapid.T, config value.Value) value.Value {
	return m.root.valid(config.Rebuild(func(i int, part value.Value) value.Value { return m.root.fields[i].edit(t, part) }))
}

// Rephrase draws a configuration that means the same as config, in another order and spelling.
func (m *Model) Rephrase(t *rapid.T, config value.Value) value.Value {
	return m.root.rephrase(t, config)
}

// Obscure draws config as a plan might see it, with unknowns at any depth at which Terraform can have one.
func (m *Model) Obscure(t *rapid.T, config value.Value) value.Value { return m.root.obscure(t, config) }

func (s *shape) part(i int) *shape {
	if s.elem != nil {
		return s.elem
	}
	return s.fields[i]
}

func (s *shape) draw(t *rapid.T) value.Value {
	if s.node.Is(attrtree.ReadOnly) || s.node.Is(attrtree.Optional) && oneIn(t, 3) {
		return s.node.WithBlocks(value.Value{})
	}
	return s.present(t)
}

var dynamicTexts = []string{`"text"`, `1.5`, `[1, "a"]`, `{"a": {"b": [true]}}`, `[]`}

func (s *shape) present(t *rapid.T) value.Value {
	var parts []value.Value
	switch {
	case s.leaf != nil:
		return s.leaf.value(pick(t, pick(t, s.leaf.meanings...)...))
	case s.kind == value.Dynamic && s.node.Parent.Is(attrtree.OneElementType):
		return value.NewString(pick(t, "a", "b", "c"))
	case s.kind == value.Dynamic:
		v, _ := value.ParseUntypedJSON([]byte(pick(t, dynamicTexts...)))
		return v
	case s.kind == value.Object:
		for _, f := range s.fields {
			parts = append(parts, f.draw(t))
		}
		return s.valid(value.NewSequence(value.Object, parts))
	}
	for range pick(t, 1, 2, 3, 0) {
		parts = append(parts, s.elem.draw(t))
	}
	if s.does(dropsNulls) && oneIn(t, 2) {
		parts = slices.Insert(parts, len(parts)/2, value.Value{})
	}
	return s.collect(parts)
}

// collect makes a collection of the elements, less those that validation would refuse as duplicates.
func (s *shape) collect(elems []value.Value) value.Value {
	n := s.node
	if n.Kind == value.Map {
		entries := make([]value.Entry, len(elems))
		for i, elem := range elems {
			entries[i] = value.Entry{Key: string(rune('j' + i)), Value: elem}
		}
		v, _ := value.NewMap(entries)
		return v
	}
	if field := n.Elem.OptionalKeyField(); field != nil {
		seen := map[string]bool{}
		elems = slices.DeleteFunc(elems, func(elem value.Value) bool {
			key, set := match.OptionalKey(field, elem)
			repeated := seen[key]
			seen[key] = set
			return repeated
		})
	}
	var ignore attrtree.Trait
	if n.IsKeyed() {
		ignore = attrtree.NotKey
	} else if n.Kind != value.Set {
		return value.NewSequence(n.Kind, elems)
	}
	var unique []value.Value
	for _, elem := range elems {
		// A server-chosen field could make two elements one, and no plan can settle that.
		drafted := n.Elem.Draft(elem)
		if !slices.ContainsFunc(unique, func(other value.Value) bool {
			return match.Matches(n.Elem, n.Elem.WithDefaults(other), n.Elem.WithDefaults(elem), ignore|attrtree.OptionalComputed) ||
				match.Matches(n.Elem, drafted, n.Elem.Draft(other), ignore)
		}) {
			unique = append(unique, elem)
		}
	}
	return value.NewSequence(n.Kind, unique)
}

func (s *shape) edit(t *rapid.T, v value.Value) value.Value {
	switch {
	case oneIn(t, 8):
		return s.draw(t)
	case oneIn(t, 7):
		return s.rephrase(t, v)
	case s.node.IsLeaf() || v.IsNull():
		return v
	}
	v = v.Rebuild(func(i int, part value.Value) value.Value { return s.part(i).edit(t, part) })
	if s.elem == nil {
		return s.valid(v)
	}
	elems := slices.Clone(v.Elems())
	if len(elems) > 0 && oneIn(t, 5) {
		elems = elems[1:]
	}
	if oneIn(t, 5) {
		elems = slices.Insert(elems, 0, s.elem.draw(t))
	}
	return s.collect(elems)
}

func (s *shape) rephrase(t *rapid.T, v value.Value) value.Value {
	switch {
	case v.IsNull() || s.kind == value.Dynamic:
		return v
	case s.node.Is(attrtree.ZeroIsNull) && v.IsBlank() && oneIn(t, 2):
		return value.Value{}
	case s.leaf != nil:
		return s.leaf.value(pick(t, s.leaf.spellings(v.Text())...))
	}
	v = v.Rebuild(func(i int, part value.Value) value.Value { return s.part(i).rephrase(t, part) })
	if s.node.Is(attrtree.Unordered) {
		return value.NewSequence(v.Kind(), rapid.Permutation(v.Elems()).Draw(t, "order"))
	}
	return v
}

func (l *leaf) spellings(text string) []string {
	for _, spellings := range l.meanings {
		if slices.Contains(spellings, text) {
			return spellings
		}
	}
	return []string{text}
}

func (s *shape) obscure(t *rapid.T, v value.Value) value.Value {
	n := s.node
	// A block is never unknown by itself, only as one of a dynamic block's.
	whole := n.Parent != nil && !n.Is(attrtree.ReadOnly) && (!n.Is(attrtree.Block) || n.Elem != nil) && (n.Parent.Elem == nil || !n.Parent.Is(attrtree.Block))
	switch {
	case whole && oneIn(t, 8):
		return value.NewUnknown()
	case n.IsLeaf():
		return v
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return s.part(i).obscure(t, part) })
}
