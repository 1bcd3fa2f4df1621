// Package cursor walks a resource's configured, planned and prior values side by side.
package cursor

import (
	"cmp"
	"strconv"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Cursor is one place in a resource. The planned value decides which places exist.
type Cursor struct {
	Node   *attrtree.Node
	Parent *Cursor
	Config value.Value
	// Prior belongs to the paired element, wherever that stood. It is unknown while the pairing is undecided.
	Prior value.Value

	index int
	tree  *tree
}

type tree struct {
	planned  value.Value
	stored   value.Value
	outside  *Cursor // see around
	imported bool
	partners map[*value.Value][]int // by the address of a planned collection's first element
}

// New returns the root of a walk. It owns planned. imported says that the object came by import,
// so that a secret it lacks was never known rather than never set.
func New(n *attrtree.Node, config, planned, prior value.Value, imported bool) *Cursor {
	return &Cursor{Node: n, Config: config, Prior: prior, tree: &tree{planned: planned, stored: prior, imported: imported}}
}

// ComparedWith sets the prior value that the root's planned one is compared with, where that is not the stored one.
func (c *Cursor) ComparedWith(prior value.Value) *Cursor {
	c.Prior = prior
	return c
}

// Against returns a walk of a copy of c's planned value, set against another prior value.
func (c *Cursor) Against(prior value.Value) *Cursor {
	return New(c.Node, c.Config, c.Planned().Clone(), prior, c.tree.imported).around(c)
}

// around lets a walk of one part of a resource read the fields outside it, as the cursor of that part does.
func (c *Cursor) around(part *Cursor) *Cursor {
	c.tree.outside = part.Parent
	if part.Parent == nil {
		c.tree.outside = part.tree.outside
	}
	return c
}

// Redrafted returns a walk of what c's configuration plans before anything is taken from the prior value.
func (c *Cursor) Redrafted() *Cursor {
	return New(c.Node, c.Config, c.Node.Draft(c.Config), c.Prior, c.tree.imported).around(c)
}

// Planned returns the planned value as it is now.
func (c *Cursor) Planned() value.Value {
	if c.Parent == nil {
		return c.tree.planned
	}
	return c.Parent.Planned().At(c.index)
}

// Exists reports whether the place is there to be set, which it is not under a null or an unknown.
func (c *Cursor) Exists() bool {
	return c.Parent == nil || c.index >= 0 && c.index < c.Parent.Planned().Len()
}

// Set replaces the planned value, if the place exists.
func (c *Cursor) Set(v value.Value) {
	if c.Parent == nil {
		c.tree.planned = v
	} else if c.Exists() {
		c.Parent.Planned().Elems()[c.index] = v
	}
}

// Stored returns the prior value at the very same path, which is what Terraform compares with.
func (c *Cursor) Stored() value.Value {
	if c.Parent == nil {
		return c.tree.stored
	}
	return c.Parent.samePlace(c.Parent.Stored(), c.index)
}

// samePlace returns the part of other that has the path of the planned part i. A set's elements have none.
func (c *Cursor) samePlace(other value.Value, i int) value.Value {
	if c.Node.Kind == value.Set {
		return value.Value{}
	}
	return c.aligned(other, i)
}

func (c *Cursor) aligned(other value.Value, i int) value.Value {
	if keys := c.Planned().Keys(); c.Node.Kind == value.Map && i >= 0 && i < len(keys) {
		i = other.Find(keys[i])
	}
	return other.At(i)
}

// Root returns the cursor of the whole resource.
func (c *Cursor) Root() *Cursor {
	for c.Parent != nil {
		c = c.Parent
	}
	return c
}

// Field returns the cursor of one of an object's fields.
func (c *Cursor) Field(field *attrtree.Node) *Cursor { return new(c.field(field)) }

func (c *Cursor) field(field *attrtree.Node) Cursor {
	i := field.Index
	return Cursor{Node: field, Parent: c, Config: c.Config.At(i), Prior: c.Prior.At(i), index: i, tree: c.tree}
}

// Element returns the cursor of the planned element i of a collection.
func (c *Cursor) Element(i int) *Cursor {
	elem := &Cursor{Node: c.Node.Elem, Parent: c, Config: c.aligned(c.Config, i), index: i, tree: c.tree}
	if partner := c.Partners()[i]; partner == match.Undecided {
		elem.Prior = value.NewUnknown()
	} else {
		elem.Prior = c.Prior.At(partner)
	}
	return elem
}

// AnyElement stands for the elements of an unknown collection.
func (c *Cursor) AnyElement() *Cursor {
	elem := &Cursor{Node: c.Node.Elem, Parent: c, Config: c.Config.At(-1), index: -1, tree: c.tree}
	if !c.Prior.IsBlank() {
		elem.Prior = value.NewUnknown()
	}
	return elem
}

// Children calls visit with each field or planned element at or under which a node has one of the
// traits. With no traits it visits all.
func (c *Cursor) Children(holding attrtree.Trait, visit func(*Cursor)) {
	for _, field := range c.Node.Fields {
		if holding == 0 || field.Holds(holding) {
			visit(c.Field(field))
		}
	}
	if elem := c.Node.Elem; elem != nil && (holding == 0 || elem.Holds(holding)) {
		for i := 0; i < c.Planned().Len(); i++ {
			visit(c.Element(i))
		}
	}
}

// ChildrenReusingCursor is Children for a visit that keeps no cursor, and so can be given the same one for each field.
func (c *Cursor) ChildrenReusingCursor(holding attrtree.Trait, visit func(*Cursor)) {
	if len(c.Node.Fields) == 0 {
		c.Children(holding, visit)
		return
	}
	child := new(Cursor)
	for _, field := range c.Node.Fields {
		if holding == 0 || field.Holds(holding) {
			*child = c.field(field)
			visit(child)
		}
	}
}

// Enclosing returns the nearest cursor, from c upwards, whose node contains target.
func (c *Cursor) Enclosing(target *attrtree.Node) *Cursor {
	for c != nil && !c.Node.Contains(target) {
		c = cmp.Or(c.Parent, c.tree.outside)
	}
	return c
}

// Reach returns the cursor of target that belongs with c: up to a common ancestor, then down through
// fields. It is nil if the way down enters a collection.
func (c *Cursor) Reach(target *attrtree.Node) *Cursor {
	if from := c.Enclosing(target); from == nil || from.Node == target {
		return from
	}
	parent := c.Reach(target.Parent)
	if parent == nil || parent.Node.Kind != value.Object {
		return nil
	}
	return parent.Field(target)
}

// Path returns the path of the place.
func (c *Cursor) Path() value.Path {
	switch {
	case c.Parent == nil:
		return nil
	case c.Parent.Node.Kind != value.Object && !c.Exists():
		return append(c.Parent.Path(), value.Step{In: value.Set})
	}
	return append(c.Parent.Path(), c.Parent.Node.Step(c.Parent.Planned(), c.index))
}

// ID is equal for cursors of the same place.
func (c *Cursor) ID() string {
	if c.Parent == nil {
		return ""
	}
	return c.Parent.ID() + "/" + strconv.Itoa(c.index)
}

// Index returns the place's position in its parent.
func (c *Cursor) Index() int { return c.index }
