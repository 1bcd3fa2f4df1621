package attrtree

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// WithDefaults returns a configuration as the author's checks see it: defaults are applied, and
// what the server decides is null.
func (n *Node) WithDefaults(config value.Value) value.Value { return n.complete(config, false) }

// Draft returns what a configuration plans when nothing exists yet, in memory of its own: defaults
// are applied, write-only values are null, and what the server or the prior state decides is unknown.
func (n *Node) Draft(config value.Value) value.Value { return n.complete(config, true) }

func (n *Node) complete(v value.Value, planning bool) value.Value {
	switch {
	case planning && n.Is(WriteOnly):
		return value.Value{}
	case planning && (n.Is(ReadOnly) || n.Is(OptionalComputed) && v.IsNull()):
		return value.NewUnknown()
	case n.Is(ReadOnly):
		// Under ignore_changes the configuration holds prior values, computed ones too.
		return value.Value{}
	case planning && v.IsUnknown() && n.IsSpelledOut():
		v = value.NewSequence(value.Object, slices.Repeat([]value.Value{v}, len(n.Fields)))
	case v.IsNull() && n.HasDefault():
		v = n.Default
	case v.IsNull() && (n.Is(FilledFromDefaults) || n.Is(Block) && n.Elem != nil || planning && n.isStoredEmpty()):
		v = n.Absent()
	}
	if n.IsLeaf() {
		return v
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return n.Part(i).complete(part, planning) })
}

// IsSpelledOut reports whether an unknown element is planned as an object of unknowns, as it can be
// since none is null. Both CLIs would take a write-only field of the unknown for a planned value.
func (n *Node) IsSpelledOut() bool {
	return n.Parent != nil && !n.isField() && slices.ContainsFunc(n.Fields, func(field *Node) bool { return field.Is(WriteOnly) })
}

// Absent returns the value of an object or repeated block of which a configuration says nothing.
func (n *Node) Absent() value.Value {
	if n.Kind == value.Map {
		empty, _ := value.NewMap(nil)
		return empty
	}
	return n.WithBlocks(value.NewSequence(n.Kind, make([]value.Value, len(n.Fields))))
}

// WithBlocks replaces, in place, the nulls that Terraform does not allow: a repeated block is empty
// and a group block an object. State from before the block existed has such nulls.
func (n *Node) WithBlocks(v value.Value) value.Value {
	if v.IsNull() && n.Is(Block) && (n.Elem != nil || n.Is(FilledFromDefaults)) {
		return n.Absent()
	}
	for i := 0; i < v.Len() && n.Holds(Block); i++ {
		v.Elems()[i] = n.Part(i).WithBlocks(v.At(i))
	}
	return v
}

// IsSet reports whether a configuration gives n a value. It is undecided while that depends on an unknown.
func (n *Node) IsSet(config value.Value) (set, decided bool) {
	switch {
	case config.IsUnknown():
		return false, false
	case n.Is(Block) && config.Kind() == value.Object:
		// A dynamic block with an unknown for_each comes as one block in which nothing is known.
		decided = true
		for i, field := range n.Fields {
			fieldSet, fieldDecided := field.IsSet(config.At(i))
			set, decided = set || fieldSet, decided && fieldDecided
		}
		return set || decided && !n.Is(FilledFromDefaults), set || decided
	case n.Is(ZeroIsNull) || n.Is(Block) && n.Elem != nil:
		return !n.WithoutNullElements(config).IsBlank(), true
	}
	return !config.IsNull(), true
}

// FirstUnknown returns the path of an unknown in v, if there is one.
func (n *Node) FirstUnknown(v value.Value) (value.Path, bool) { return n.firstUnknown(v, false) }

// FirstConfiguredUnknown is FirstUnknown for a plan, outside the attributes that the provider decides.
func (n *Node) FirstConfiguredUnknown(v value.Value) (value.Path, bool) {
	return n.firstUnknown(v, true)
}

func (n *Node) firstUnknown(v value.Value, onlyConfigured bool) (value.Path, bool) {
	if onlyConfigured && n.IsPlannedByProvider() {
		return nil, false
	}
	if n.IsLeaf() || v.IsUnknown() {
		return nil, v.HasUnknown()
	}
	for i, part := range v.Elems() {
		if path, found := n.Part(i).firstUnknown(part, onlyConfigured); found {
			return append(value.Path{n.Step(v, i)}, path...), true
		}
	}
	return nil, false
}

// WithLocalDefaults gives, in place, each local setting that a stored object lacks its default. No
// Read will, and the first plan after an import or an upgrade would show a change.
func (m *Model) WithLocalDefaults(object value.Value, lacks func(*Node, value.Value) bool) value.Value {
	for i := 0; i < object.Len() && m.Root.Holds(Local); i++ {
		if field := m.Root.Fields[i]; field.Is(Local) && lacks(field, object.At(i)) {
			object.Elems()[i] = field.WithDefaults(value.Value{})
		}
	}
	return object
}
