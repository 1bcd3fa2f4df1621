// Package value holds Terraform values, and reads and writes their wire forms.
package value

import (
	"cmp"
	"slices"
)

// Kind tells what a Value holds, or what a Type describes.
type Kind uint8

// Null and Unknown are kinds of values only; Tuple and Dynamic are kinds of types only.
const (
	Null Kind = iota
	Unknown
	Bool
	Number
	String
	List
	Set
	Map
	Object
	Tuple
	Dynamic
)

var kindNames = [...]string{"null", "unknown", "bool", "number", "string", "list", "set", "map", "object", "tuple", "dynamic"}

func (k Kind) String() string { return kindNames[k] }

// IsScalar reports whether k is Bool, Number or String.
func (k Kind) IsScalar() bool { return k >= Bool && k <= String }

// IsCollection reports whether k is List, Set or Map.
func (k Kind) IsCollection() bool { return k >= List && k <= Map }

// Value is a Terraform value. The zero Value is null.
//
// An Object holds its attributes by position, in the order of its Type. Inside a dynamic value,
// where no schema gives the names, an object is a Map and a tuple is a List.
type Value struct {
	kind Kind
	text string
	body *body
}

// body holds what scalars do not need. Without it a Value is four words, the most that the compiler keeps in registers.
type body struct {
	elems     []Value
	keys      []string // of a Map, sorted
	concrete  *Type    // of a dynamic value, as Terraform sent it
	shortened bool     // see IsShortened
}

// Entry is one key and value of a Map.
type Entry struct {
	Key   string
	Value Value
}

// NewUnknown returns the unknown value.
func NewUnknown() Value { return Value{kind: Unknown} }

// NewBool returns a Bool.
func NewBool(b bool) Value {
	if b {
		return Value{kind: Bool, text: "true"}
	}
	return Value{kind: Bool, text: "false"}
}

// NewString returns a String in Terraform's normal form. The text must be valid UTF-8.
func NewString(s string) Value { return Value{kind: String, text: normalize(s)} }

// NewSequence returns a List, Set or Object that owns elems.
func NewSequence(kind Kind, elems []Value) Value { return Value{kind: kind, body: &body{elems: elems}} }

// NewMap sorts entries into a Map. Of entries with one key it keeps the first, and returns false.
func NewMap(entries []Entry) (Value, bool) {
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
	unique := slices.CompactFunc(entries, func(a, b Entry) bool { return a.Key == b.Key })
	keys, elems := make([]string, len(unique)), make([]Value, len(unique))
	for i, entry := range unique {
		keys[i], elems[i] = entry.Key, entry.Value
	}
	return Value{kind: Map, body: &body{elems: elems, keys: keys}}, len(unique) == len(entries)
}

// Kind returns what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.kind == Null }

// IsUnknown reports whether v as a whole is unknown.
func (v Value) IsUnknown() bool { return v.kind == Unknown }

// IsPresent reports whether v is neither null nor unknown. Its parts may be either.
func (v Value) IsPresent() bool { return v.kind > Unknown }

// IsBlank reports whether v is null, the empty string or an empty collection.
func (v Value) IsBlank() bool { return v.kind != Unknown && v.text == "" && v.Len() == 0 }

// HasUnknown reports whether v or any part of it is unknown.
func (v Value) HasUnknown() bool {
	return v.kind == Unknown || v.body != nil && slices.ContainsFunc(v.body.elems, Value.HasUnknown)
}

// Text returns a scalar's text. Equal scalars have equal texts.
func (v Value) Text() string { return v.text }

// Len returns the number of elements or attributes.
func (v Value) Len() int { return len(v.Elems()) }

// Elems returns the elements or attributes. Writing to the slice changes v and its copies.
func (v Value) Elems() []Value {
	if v.body == nil {
		return nil
	}
	return v.body.elems
}

// Keys returns a Map's keys, in the order of Elems.
func (v Value) Keys() []string {
	if v.body == nil {
		return nil
	}
	return v.body.keys
}

// At returns the part at position i. Every part of an unknown is unknown, and an absent one is null.
func (v Value) At(i int) Value {
	if elems := v.Elems(); i >= 0 && i < len(elems) {
		return elems[i]
	}
	if v.kind == Unknown {
		return NewUnknown()
	}
	return Value{}
}

// Find returns the position of a Map's key, or -1.
func (v Value) Find(key string) int {
	if i, found := slices.BinarySearch(v.Keys(), key); found {
		return i
	}
	return -1
}

// Rebuild returns a value of v's shape whose parts come from part.
func (v Value) Rebuild(part func(i int, old Value) Value) Value {
	if v.Len() == 0 {
		return v
	}
	rebuilt := *v.body
	rebuilt.elems = make([]Value, v.Len())
	for i, old := range v.body.elems {
		rebuilt.elems[i] = part(i, old)
	}
	v.body = &rebuilt
	return v
}

// Filter returns the collection v with only the elements that keep selects.
func (v Value) Filter(keep func(i int) bool) Value {
	if v.Len() == 0 {
		return v
	}
	kept := &body{}
	for i, elem := range v.body.elems {
		if !keep(i) {
			continue
		}
		kept.elems = append(kept.elems, elem)
		if v.kind == Map {
			kept.keys = append(kept.keys, v.body.keys[i])
		}
	}
	if len(kept.elems) < v.Len() {
		v.body = kept
	}
	return v
}

// Clone returns a copy whose parts can be written without changing v.
func (v Value) Clone() Value {
	return v.Rebuild(func(_ int, part Value) Value { return part.Clone() })
}

// Identical reports whether v and w are the same part for part, unknowns and the order of sets included.
func (v Value) Identical(w Value) bool {
	return v.kind == w.kind && v.text == w.text &&
		(v.body == w.body || slices.Equal(v.Keys(), w.Keys()) && slices.EqualFunc(v.Elems(), w.Elems(), Value.Identical))
}

func (v Value) withConcrete(t *Type) Value {
	v.body = &body{elems: v.Elems(), keys: v.Keys(), concrete: t, shortened: v.IsShortened()}
	return v
}
