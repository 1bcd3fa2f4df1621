package values

import (
	"hash/maphash"
	"iter"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Tree is a configuration, or a part of one, that is cheap to vary: an edit returns a new Tree
// which shares the rest. The nil Tree is a place that is not set. It is not safe for concurrent use.
type Tree struct {
	Shape
	parts  []part
	opaque bool      // a scalar, a null, an unknown, or a marked value
	value  cty.Value // for the others, made at the first use
	hash   uint64    // made at the first use
}

type part struct {
	key string
	*Tree
}

// From returns the tree of a value. A marked value is kept whole.
func From(s Shape, v cty.Value) *Tree {
	t := &Tree{Shape: s, value: v}
	t.opaque = s.IsScalar() || v.IsMarked() || v.IsNull() || !v.IsKnown()
	if t.opaque {
		return t
	}
	for k, element := range v.Elements() {
		key := strconv.Itoa(len(t.parts))
		if s.IsMap() || s.Type.IsObjectType() {
			key = k.AsString()
		}
		child := From(s.Child(key), element)
		omitted := element.IsNull() || child.IsBlock() && child.IsCollection() && child.IsEmpty()
		if !omitted || !s.Type.IsObjectType() {
			t.parts = append(t.parts, part{key, child})
		}
	}
	return t
}

// Empty returns a collection or object with nothing in it.
func Empty(s Shape) *Tree { return &Tree{Shape: s} }

// IsEmpty reports whether the tree is a known collection or object with nothing set in it.
func (t *Tree) IsEmpty() bool { return !t.opaque && len(t.parts) == 0 }

// IsOpaque reports whether the tree is a scalar, null, unknown or marked.
func (t *Tree) IsOpaque() bool { return t.opaque }

// Len returns the number of parts that are set.
func (t *Tree) Len() int { return len(t.parts) }

// Parts yields the parts that are set.
func (t *Tree) Parts() iter.Seq2[string, *Tree] {
	return func(yield func(string, *Tree) bool) {
		for _, p := range t.parts {
			if !yield(p.key, p.Tree) {
				return
			}
		}
	}
}

// All yields every place that is set, parents first, without the root.
func (t *Tree) All() iter.Seq2[Path, *Tree] {
	return func(yield func(Path, *Tree) bool) { t.walk(nil, yield) }
}

func (t *Tree) walk(at Path, yield func(Path, *Tree) bool) bool {
	for _, p := range t.parts {
		if path := at.Child(p.key); !yield(path, p.Tree) || !p.walk(path, yield) {
			return false
		}
	}
	return true
}

// Below returns the places that are set inside a place, parents first.
func (t *Tree) Below(at Path) []Path {
	var paths []Path
	for path := range t.Get(at).All() {
		paths = append(paths, slices.Concat(at, path))
	}
	return paths
}

// PartKeys returns the keys of the parts that are set, in order.
func (t *Tree) PartKeys() []string {
	var keys []string
	for _, p := range t.parts {
		keys = append(keys, p.key)
	}
	return keys
}

// Sets reports whether a place is set.
func (t *Tree) Sets(path Path) bool { return t.Get(path) != nil }

// Size returns the number of places that are set, this one included.
func (t *Tree) Size() int {
	size := 1
	for _, p := range t.parts {
		size += p.Size()
	}
	return size
}

func (t *Tree) index(key string) int {
	return slices.IndexFunc(t.parts, func(p part) bool { return p.key == key })
}

// Get returns the tree at a path, or nil if the place is not set.
func (t *Tree) Get(path Path) *Tree {
	for _, key := range path {
		i := t.index(key)
		if i < 0 {
			return nil
		}
		t = t.parts[i].Tree
	}
	return t
}

// With returns the tree with a place replaced, or removed if sub is nil. Parents that are missing
// are added, each with its required fields.
func (t *Tree) With(path Path, sub *Tree) *Tree {
	if len(path) == 0 {
		return sub
	}
	i := t.index(path[0])
	if i < 0 && sub == nil {
		return t
	}
	edited := &Tree{Shape: t.Shape, parts: slices.Clone(t.parts)}
	if i < 0 {
		i = len(edited.parts)
		edited.parts = append(edited.parts, part{key: path[0]})
		if len(path) > 1 {
			edited.parts[i].Tree = Sample(t.Child(path[0]), 0)
		}
	}
	edited.parts[i].Tree = edited.parts[i].With(path[1:], sub)
	if edited.parts[i].Tree == nil {
		edited.parts = slices.Delete(edited.parts, i, i+1)
	}
	return edited
}

// Set is With for a value.
func (t *Tree) Set(path Path, v cty.Value) *Tree { return t.With(path, From(t.At(path), v)) }

// HasRoom reports whether a collection's schema allows a further element.
func (t *Tree) HasRoom() bool {
	return t.IsCollection() && !t.IsOpaque() && (t.Inner || t.Field.MaxItems == 0 || t.Len() < t.Field.MaxItems)
}

// FreeKey returns a key for a further element of a collection.
func (t *Tree) FreeKey() string {
	n := len(t.parts)
	for t.index(t.ElementKey(n)) >= 0 {
		n++
	}
	return t.ElementKey(n)
}

// Value returns the tree as a value of its shape's type.
func (t *Tree) Value() cty.Value {
	if t.value.Type() == cty.NilType {
		t.value = t.assemble()
	}
	return t.value
}

func (t *Tree) assemble() cty.Value {
	named := make(map[string]cty.Value, len(t.parts))
	var listed []cty.Value
	for _, p := range t.parts {
		named[p.key] = p.Value()
		listed = append(listed, p.Value())
	}
	switch {
	case t.Type.IsObjectType():
		for key := range t.Type.AttributeTypes() {
			if _, set := named[key]; !set {
				named[key] = t.Child(key).Absent()
			}
		}
		return cty.ObjectVal(named)
	case t.Type.IsTupleType():
		listed = nil
		for _, key := range t.Keys() {
			element, set := named[key]
			if !set {
				element = t.Child(key).Absent()
			}
			listed = append(listed, element)
		}
		return cty.TupleVal(listed)
	case len(listed) == 0 || !t.Type.IsCollectionType() || !cty.CanListVal(listed):
		return t.converted(named, listed)
	case t.IsMap():
		return cty.MapVal(named)
	case t.Type.IsSetType():
		return cty.SetVal(listed)
	}
	return cty.ListVal(listed)
}

// converted makes a collection as Terraform does from brackets or braces. That gives one type to
// elements whose dynamic parts differ. If they have none in common, only the first is kept.
func (t *Tree) converted(named map[string]cty.Value, listed []cty.Value) cty.Value {
	written := cty.TupleVal(listed)
	if t.IsMap() {
		written = cty.ObjectVal(named)
	}
	v, err := convert.Convert(written, t.Type)
	if err != nil {
		return (&Tree{Shape: t.Shape, parts: t.parts[:1]}).Value()
	}
	return v
}

// Equal reports whether two trees have the same value.
func (t *Tree) Equal(other *Tree) bool { return t.Value().RawEquals(other.Value()) }

var seed = maphash.MakeSeed()

// Hash tells trees apart within one process, far quicker than their values can be compared.
func (t *Tree) Hash() uint64 {
	if t.hash == 0 && t.opaque {
		t.hash = maphash.String(seed, t.value.GoString())
	} else if t.hash == 0 {
		for _, p := range t.parts {
			t.hash += maphash.Comparable(seed, [2]uint64{maphash.String(seed, p.key), p.Hash()})
		}
	}
	return t.hash
}
