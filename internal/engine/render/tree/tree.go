// Package tree holds values in the shape that JSON gives them, which is how Terraform compares and
// shows them. A value is converted once, since every walk of a cty object or set sorts it anew.
package tree

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Kind is a JSON type, or Unknown.
type Kind uint8

// The kinds. Lists, sets and tuples are arrays; maps are objects.
const (
	Null Kind = iota
	Unknown
	Bool
	Number
	String
	Array
	Object
)

// Node is a value. Its methods that only read take nil for a value that is absent.
type Node struct {
	Kind      Kind
	Sensitive bool
	Becomes   Kind     // Array or Object, for an Unknown of such a type
	Text      string   // of a Bool, Number or String
	Keys      []string // of an Object, sorted
	Items     []Node   // of an Array, or of an Object in the order of Keys
}

// New converts a value, and marks the given paths in it as sensitive. So does any cty mark.
func New(v cty.Value, sensitive []cty.Path) *Node {
	n := new(Node)
	if v != cty.NilVal {
		n.fill(v)
	}
	for _, path := range sensitive {
		n.mark(path)
	}
	return n
}

// NewObject converts the value of a resource, in which the schema also says what is sensitive.
func NewObject(v cty.Value, sensitive []cty.Path, object *schema.Object) *Node {
	n := New(v, sensitive)
	n.markFields(object)
	return n
}

func (n *Node) fill(v cty.Value) {
	if n.Sensitive = v.IsMarked(); n.Sensitive {
		v, _ = v.Unmark()
	}
	switch ty := v.Type(); {
	case !v.IsKnown():
		n.Kind, n.Becomes = Unknown, containerKind(ty)
	case v.IsNull():
	case ty == cty.String:
		n.Kind, n.Text = String, v.AsString()
	case ty == cty.Number:
		n.Kind, n.Text = Number, NumberText(v.AsBigFloat())
	case ty == cty.Bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(v.True())
	case v.CanIterateElements():
		n.Kind, n.Items = containerKind(ty), make([]Node, v.LengthInt())
		if n.Kind == Object {
			n.Keys = make([]string, len(n.Items))
		}
		for i, elements := 0, v.ElementIterator(); elements.Next(); i++ {
			key, element := elements.Element()
			if n.Kind == Object {
				n.Keys[i] = key.AsString()
			}
			n.Items[i].fill(element)
		}
	}
}

func containerKind(ty cty.Type) Kind {
	switch {
	case ty.IsObjectType() || ty.IsMapType():
		return Object
	case ty.IsListType() || ty.IsSetType() || ty.IsTupleType():
		return Array
	}
	return Null
}

// NumberText spells a number in full, without an exponent.
func NumberText(number *big.Float) string {
	if i, accuracy := number.Int64(); accuracy == big.Exact {
		return strconv.FormatInt(i, 10)
	}
	return number.Text('f', -1)
}

func (n *Node) mark(path cty.Path) {
	for _, step := range path {
		name, index, ok := Step(step)
		switch {
		case n.Kind == Array && (!ok || index < 0): // an element of a set is named by its value
			n.Sensitive = true
			return
		case !ok:
			return
		case n.Kind == Array:
			n = n.At(index)
		default:
			n = n.Get(name)
		}
		if n == nil {
			return
		}
	}
	n.Sensitive = true
}

// Step returns the index that a step of a path selects, or else -1 and the name.
// It is not ok if the key is neither a string nor a number.
func Step(step cty.PathStep) (name string, index int, ok bool) {
	switch step := step.(type) {
	case cty.GetAttrStep:
		return step.Name, -1, true
	case cty.IndexStep:
		switch key, _ := step.Key.Unmark(); {
		case !key.IsKnown() || key.IsNull():
		case key.Type() == cty.String:
			return key.AsString(), -1, true
		case key.Type() == cty.Number:
			i, _ := key.AsBigFloat().Int64()
			return "", int(i), true
		}
	}
	return "", -1, false
}

func (n *Node) markFields(object *schema.Object) {
	for _, field := range object.Fields {
		if !field.Sensitive && field.Nesting == schema.Leaf {
			continue
		}
		switch value := n.Get(field.Name); {
		case value == nil:
		case field.Sensitive:
			value.Sensitive = true
		case field.Nesting == schema.Single || field.Nesting == schema.Group:
			value.markFields(field.Object)
		default:
			for i := range value.Items {
				value.Items[i].markFields(field.Object)
				// A set cannot hold marked elements, so Terraform marks all of it.
				value.Sensitive = value.Sensitive || field.Nesting == schema.Set && value.Items[i].holdsSensitive()
			}
		}
	}
}

func (n *Node) holdsSensitive() bool {
	for i := range n.Items {
		if n.Items[i].holdsSensitive() {
			return true
		}
	}
	return n.Sensitive
}

// Get returns the member of an object, or nil.
func (n *Node) Get(key string) *Node {
	if n != nil {
		if i, found := slices.BinarySearch(n.Keys, key); found {
			return &n.Items[i]
		}
	}
	return nil
}

// At returns the element of an array, or nil.
func (n *Node) At(i int) *Node {
	if i < 0 || i >= n.Len() {
		return nil
	}
	return &n.Items[i]
}

// Len counts the elements of an array.
func (n *Node) Len() int {
	if !n.Is(Array) {
		return 0
	}
	return len(n.Items)
}

// Is reports whether n is present and of this kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// HasValue reports whether n is present, known and not null.
func (n *Node) HasValue() bool { return n != nil && n.Kind > Unknown }

// IsSensitive reports whether n itself is.
func (n *Node) IsSensitive() bool { return n != nil && n.Sensitive }

// WhollyKnown reports whether nothing in n is unknown.
func (n *Node) WhollyKnown() bool {
	for i := range n.Items {
		if !n.Items[i].WhollyKnown() {
			return false
		}
	}
	return n.Kind != Unknown
}
