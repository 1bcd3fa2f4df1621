// Package schema compiles a Go type into a tree of nodes, which is at once the Terraform schema,
// the codec between Go and Terraform values, and the record of what the author declared.
package schema

import (
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Trait is a set of facts about a node.
type Trait uint64

// What tags and builders declare.
const (
	Required Trait = 1 << iota
	Optional
	Computed
	Volatile
	Sensitive
	NoRead
	WriteOnly
	Unordered // also of every set
	Block
	Key
	KeepPrior
	Trigger // a change may force replacement
	Identity
	Local       // a setting of the provider's, which the API never sees
	NoWait      // an argument of the provider's that configure does not wait for
	OptionalKey // pairs the elements in which it is set
	Resets      // the server chooses it again when the configuration stops setting it
	Variant     // one of several fields, of which one is set
	Supplied    // when left out, it comes from the environment or the provider block
	Locking     // its value names a lock
	Sparse      // a collection in which a null element is no element
	asObject
	asList
	asSet
	asTuple // of a struct, and of the collections around it within one field
	asGroup
	private
	ignored
	alternative // one of the arguments that a data source can be looked up by

	// What settling derives.

	ReadOnly    // computed, and not configurable
	Chosen      // configurable; when left out, the value is the server's or the prior one
	Output      // at or under a ReadOnly node
	Filled      // a struct that is made from its fields' defaults when left out
	ZeroIsNull  // the Go type cannot tell null from empty
	Plain       // inside an attribute that Terraform treats as one value
	Fickle      // Volatile, or changes with other fields
	Timeouts    // the timeouts object, which the API never sees
	Modified    // has plan modifiers
	Guarded     // has destroy checks
	Pinned      // at or under a Trigger
	Mutable     // neither Pinned nor above a Trigger
	NotKey      // a field of a keyed element that is no part of the key
	Respelled   // has a canonical form
	Dynamic     // its type is the configuration's to choose
	Fractional  // may hold a number that is not whole
	Uniform     // a collection that holds dynamic values, and has one type for all its elements
	demoted     // declared a block where Terraform has none
	Lax         // false and 0 mean null too, and a stored zero stays when the field is left out
	Secret      // at or under a Sensitive or WriteOnly node
	Withheld    // the API does not return it while a condition holds
	Conditional // it applies only while a condition holds
	Yields      // left out, its default or stored value gives way to a rival or a condition
	Accepted    // an answer that differs from it may be accepted, so no hash can stand for it
	Remembered  // private state keeps a fingerprint of how it was last configured
	Mandatory   // required, but optional to Terraform, since it may be Supplied or not apply
	TooDeep     // a field that the last level of a recursive type lacks

	// How SDKv2 compared, for a model that comes from it.

	Loose        // null and zero are the same, whatever leaving the field out means
	BlankIsUnset // a Chosen string that "" leaves to the server too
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
	Rivals           []*Node // the fields that cannot be configured together with this one
	OnlyIf, NoReadIf []*Condition
	Equivalences     []Equivalence
	Extras           *Extras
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
	tooDeep       []*Node         // the fields that are left out of this struct as TooDeep
	madeOptional  bool            // by Describe rather than by a struct tag
	zeroText      string          // of a Loose text type, such as 0s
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
	return !n.Is(Plain|asObject|asTuple) && (n.Kind == value.Object || n.Elem != nil && n.Elem.Kind == value.Object)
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

func (n *Node) isField() bool  { return n.Parent != nil && n.Parent.Kind == value.Object }
func (n *Node) isMapKey() bool { return n.Parent != nil && n.Parent.MapKey == n }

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
	return n.IsPointer() && n.Kind != value.Object || n.Base.Kind() == reflect.Interface || n.Parent.Is(Sparse)
}
