// Package attrtree compiles a Go type into a tree of nodes, which is at once the Terraform schema,
// the codec between Go and Terraform values, and the record of what the author declared.
package attrtree

import (
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Node is the root of a model, an attribute, a block, or the elements or keys of a collection.
type Node struct {
	Name   string // empty unless the node is a field
	Kind   value.Kind
	Parent *Node
	Index  int     // among the parent's Fields
	Fields []*Node // of an Object
	Elem   *Node   // of a collection
	MapKey *Node

	Go   reflect.Type // as declared
	Base reflect.Type // Go, less one pointer

	Doc              string
	Deprecation      string
	Default          value.Value
	Checks           []*Check // those that run here; their inputs may lie elsewhere
	Modifiers        []Modifier
	Triggers         []Replacement
	DestroyChecks    []DestroyCheck
	ChangesWith      []*Node
	ExclusiveWith    []*Node // the fields that cannot be configured together with this one
	OnlyIf, NoReadIf []*Condition
	Equivalences     []Equivalence
	Extras           *Extras
	WithheldKeys     func(path string) bool // of JSON text or a dynamic value
	Env              []string
	Argument         *Node // of the provider block, from which this field is Supplied
	Merges           *Node // the map that this one holds over its Argument
	// MinItems and MaxItems are what Terraform is told of the length of repeated blocks; 0 is no limit.
	MinItems, MaxItems int

	traits, below Trait
	model         *Model
	goName        string
	goIndex       []int
	probe         reflect.Value   // the addressable value that Describe was shown
	embedded      []reflect.Value // probes of the structs flattened into this one, innermost first
	scalar        *scalar
	canonical     []func(value.Value) value.Value
	byKey         []func(key, v value.Value) value.Value // the canonical forms of a map's elements that depend on the key
	goDefault     reflect.Value
	holdsJSON     bool
	mergedInto    *Node
	lockGroups    []string
	depth         int             // the levels that a recursive field has
	madeOptional  bool            // by Describe rather than by a struct tag
	zeroText      string          // of a SDKZeroEqualsNull text type, such as 0s
	notes         []func() string // Markdown sentences for the docs
	problem       string          // why the Go type cannot be used; reported unless the field is ignored
}

// Is reports whether n has any of the traits.
func (n *Node) Is(t Trait) bool { return n.traits&t != 0 }

// Holds reports whether n or a node under it has any of the traits.
func (n *Node) Holds(t Trait) bool { return (n.traits|n.below)&t != 0 }

// Part returns the node of the part at position i of n's values.
func (n *Node) Part(i int) *Node {
	if n.Elem != nil {
		return n.Elem
	}
	return n.Fields[i]
}

// Field returns the field with this Terraform name, or nil.
func (n *Node) Field(name string) *Node {
	if i := slices.IndexFunc(n.Fields, func(f *Node) bool { return f.Name == name }); i >= 0 {
		return n.Fields[i]
	}
	return nil
}

func (n *Node) fieldInGo(goName string) *Node {
	if i := slices.IndexFunc(n.Fields, func(f *Node) bool { return f.goName == goName }); i >= 0 {
		return n.Fields[i]
	}
	return nil
}

// IsLeaf reports whether n has no nodes under it.
func (n *Node) IsLeaf() bool { return n.Elem == nil && n.Kind != value.Object }

// IsNested reports whether Terraform sees the attributes inside n, and so lets each be planned on its own.
func (n *Node) IsNested() bool {
	return !n.Is(InPlainValue|asObject|asTuple) && (n.Kind == value.Object || n.Elem != nil && n.Elem.Kind == value.Object)
}

// IsTuple reports whether Terraform sees the fields of the struct n by position.
func (n *Node) IsTuple() bool { return n.Kind == value.Object && n.Is(asTuple) }

// IsKeyed reports whether the elements of the collection n have a key.
func (n *Node) IsKeyed() bool {
	return n.Kind == value.Map || n.Elem.Is(Key) || slices.ContainsFunc(n.Elem.Fields, func(f *Node) bool { return f.Is(Key) })
}

// OptionalKeyField returns the field that pairs the elements n in which it is set, or nil.
func (n *Node) OptionalKeyField() *Node {
	if i := slices.IndexFunc(n.Fields, func(f *Node) bool { return f.Is(OptionalKey) }); i >= 0 {
		return n.Fields[i]
	}
	return nil
}

// IsPointer reports whether the declared Go type is a pointer.
func (n *Node) IsPointer() bool { return n.Go != n.Base }

// HasDefault reports whether a default was declared.
func (n *Node) HasDefault() bool { return !n.Default.IsNull() }

// Wrapper returns the List or Set of at most one that Terraform sees in place of the block n, or else Null.
func (n *Node) Wrapper() value.Kind {
	switch {
	case n.Kind != value.Object || !n.Is(Block) || !n.Is(asList|asSet):
		return value.Null
	case n.Is(asList):
		return value.List
	}
	return value.Set
}

// IsInCollection reports whether n stands for many values.
func (n *Node) IsInCollection() bool { return n.enclosingElement().Parent != nil }

// IsInSet reports whether Terraform sees a set at or around n.
func (n *Node) IsInSet() bool {
	return n != nil && (n.Kind == value.Set || n.Wrapper() == value.Set || n.Parent.IsInSet())
}

// Contains reports whether other is n or lies under it.
func (n *Node) Contains(other *Node) bool {
	for ; other != nil; other = other.Parent {
		if other == n {
			return true
		}
	}
	return false
}

// Canonical returns the form of a leaf's value that is used to compare and hash it.
func (n *Node) Canonical(v value.Value) value.Value {
	for _, form := range n.canonical {
		if v.IsPresent() {
			v = form(v)
		}
	}
	return v
}

// Probe returns the pointer of type t that a Describe method of n, or of a struct embedded in n, was shown.
func (n *Node) Probe(t reflect.Type) (any, bool) {
	for _, probe := range append([]reflect.Value{n.probe}, n.embedded...) {
		if probe.Type() == t {
			return probe.Addr().Interface(), true
		}
	}
	return nil, false
}

// ByAddress returns the node of n's model whose probe ptr points to, or nil.
func (n *Node) ByAddress(ptr any) *Node {
	if found := n.model.byAddress[ptr]; found != nil && !found.isDropped() {
		return found
	}
	return nil
}

func (n *Node) isField() bool { return n.Parent != nil && n.Parent.Kind == value.Object }

// IsMapKey reports whether n stands for the keys of a map.
func (n *Node) IsMapKey() bool { return n.Parent != nil && n.Parent.MapKey == n }

func (n *Node) isDropped() bool {
	return n.Is(ignored|private) || n.Parent != nil && n.Parent.isDropped()
}

// enclosingElement returns the nearest node at or above n that stands for many values, or the root.
func (n *Node) enclosingElement() *Node {
	for n.isField() {
		n = n.Parent
	}
	return n
}

// under reports whether a node above n satisfies test.
func (n *Node) under(test func(*Node) bool) bool {
	return n.Parent != nil && (test(n.Parent) || n.Parent.under(test))
}

func (n *Node) children() []*Node {
	switch {
	case n.MapKey != nil:
		return []*Node{n.MapKey, n.Elem}
	case n.Elem != nil:
		return []*Node{n.Elem}
	}
	return n.Fields
}

func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.children() {
		child.walk(visit)
	}
}

// Root returns the node of the whole model.
func (n *Node) Root() *Node { return n.model.Root }

// AllowsNullElement reports whether the elements that n stands for may be null. Objects never may,
// even behind pointers: no handler expects it, and OpenTofu cannot check a plan that has one.
func (n *Node) AllowsNullElement() bool {
	return n.IsPointer() && n.Kind != value.Object || n.Base.Kind() == reflect.Interface || n.Parent.Is(DropsNulls)
}
