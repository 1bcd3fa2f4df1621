package cursor

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// This file decides what becomes of a field that is left out, where that depends on other fields.

// Completed returns a walk of a configuration as validators and handlers see it: with the defaults that apply.
func Completed(n *attrtree.Node, config value.Value) *Cursor {
	c := New(n, config, n.WithDefaults(config), value.Value{}, false)
	c.SwitchDefaults(value.Value{})
	return c
}

// Draft returns what a configuration plans when nothing exists yet, with the defaults that apply.
func Draft(n *attrtree.Node, config value.Value) value.Value {
	c := New(n, config, n.Draft(config), value.Value{}, false)
	c.SwitchDefaults(value.NewUnknown())
	return c.Planned()
}

// Applies reports whether the place's OnlyIf conditions hold. If one certainly does not, it is returned.
func (c *Cursor) Applies() (applies bool, failed *attrtree.Condition) {
	applies = true
	for _, condition := range c.Node.OnlyIf {
		given, known := c.read(condition.Given)
		if known && !condition.Holds(given) {
			return false, condition
		}
		applies = applies && known
	}
	return applies, nil
}

// read returns the planned value of another field, and whether it is known.
func (c *Cursor) read(n *attrtree.Node) (value.Value, bool) {
	if n.IsMapKey() {
		entry := c.Enclosing(n.Parent.Elem)
		if !entry.Exists() {
			return value.Value{}, false
		}
		return value.NewString(entry.Parent.Planned().Keys()[entry.index]), true
	}
	place := c.Reach(n)
	v := place.Planned()
	// Outside a plan, what the server has yet to choose is null.
	if v.IsUnknown() || v.IsNull() && n.Is(attrtree.Computed|attrtree.InReadOnly) && c.Root().Prior.IsNull() {
		return v, false
	}
	for i, part := range v.Elems() {
		if n.IsLeaf() && part.HasUnknown() || !n.IsLeaf() && match.HasUnknown(n.Part(i), part, attrtree.Computed) {
			return v, false
		}
	}
	return v, true
}

// MayBeExcluded reports whether a field that excludes this one is configured, or may turn out to be.
func (c *Cursor) MayBeExcluded() bool {
	return slices.ContainsFunc(c.Node.ExclusiveWith, func(exclusive *attrtree.Node) bool {
		set, decided := exclusive.IsSet(c.Reach(exclusive).Config)
		return set || !decided
	})
}

// IsLeftToServer reports whether the place is left to the server because of another field: an exclusive field is
// configured, or a computed field's condition does not hold. A stored value then says nothing about the next.
func (c *Cursor) IsLeftToServer() bool {
	if !c.Node.Is(attrtree.DependsOnOtherFields) || !c.Config.IsNull() {
		return false
	}
	applies, _ := c.Applies()
	if !c.Node.Is(attrtree.Computed) && !applies {
		return false
	}
	return !applies || c.MayBeExcluded() && (c.Node.Is(attrtree.OptionalComputed) || c.Node.HasDefault())
}

// IsNewlyExcluded reports whether the place has a stored value, and an exclusive field that had none is now configured.
func (c *Cursor) IsNewlyExcluded() bool {
	return c.IsLeftToServer() && c.Prior.IsPresent() && !c.Node.IsEmpty(c.Prior) && slices.ContainsFunc(c.Node.ExclusiveWith, func(exclusive *attrtree.Node) bool {
		place := c.Reach(exclusive)
		set, _ := exclusive.IsSet(place.Config)
		wasSet, decided := exclusive.IsSet(place.Prior)
		return set && decided && !wasSet
	})
}

// maxChain bounds the rounds of SwitchDefaults, which conditions that read each other would not end.
const maxChain = 16

// SwitchDefaults switches the defaults under c on or off, by their conditions and exclusive fields. open stands
// for a value that the server chooses. One field's condition may read another that has a condition,
// so it goes on until nothing changes.
func (c *Cursor) SwitchDefaults(open value.Value) {
	changed := c.Node.Holds(attrtree.DependsOnOtherFields)
	for round := 0; changed && round < maxChain; round++ {
		changed = false
		c.switchDefaults(open, &changed)
	}
}

func (c *Cursor) switchDefaults(open value.Value, changed *bool) {
	n := c.Node
	if n.Is(attrtree.DependsOnOtherFields) && (n.HasDefault() || n.Is(attrtree.FilledFromDefaults)) && c.Exists() && c.Config.IsNull() {
		if v := c.defaultInForce(open); !v.Identical(c.Planned()) {
			c.Set(v)
			*changed = true
		}
	}
	if c.Planned().IsPresent() {
		c.Children(attrtree.DependsOnOtherFields, func(child *Cursor) { child.switchDefaults(open, changed) })
	}
}

// defaultInForce returns the value of a place that has a default and is left out.
func (c *Cursor) defaultInForce(open value.Value) value.Value {
	applies, failed := c.Applies()
	switch current := c.Planned(); {
	case failed != nil:
		return value.Value{}
	case !applies:
		return value.NewUnknown()
	case c.IsLeftToServer() && c.Root().Prior.IsNull():
		return open
	case c.IsLeftToServer() || current.IsPresent() || !c.Node.Is(attrtree.Conditional):
		// In the plan of an existing object, a released place has its stored value by now.
		return current
	case open.IsUnknown():
		return c.Node.Draft(c.Config)
	}
	return c.Node.WithDefaults(c.Config)
}
