package plan

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// isUnconfigured reports whether the configuration leaves the place to the server or to the prior state.
func isUnconfigured(c *cursor.Cursor) bool {
	return c.Node.Is(attrtree.ReadOnly) || c.Node.Is(attrtree.OptionalComputed) && c.Config.IsNull() || c.IsLeftToServer()
}

// carry fills the open places of a draft from the paired prior elements. Those of a new element stay unknown.
func (p *planner) carry(c *cursor.Cursor) {
	n := c.Node
	if isUnconfigured(c) && c.Planned().IsUnknown() && !p.isPinned(c) {
		switch {
		case n.HasDefault() && c.Prior.IsNull() && !c.IsLeftToServer():
			c.Set(n.Draft(n.Default))
		case c.Parent != nil && c.Parent.Prior.IsPresent():
			c.Set(c.Prior.Clone())
			return
		}
	}
	if n.Is(attrtree.SDKZeroIsUnset|attrtree.SDKZeroEqualsNull) && c.Config.IsNull() && n.KeepsZero() && !p.isPinned(c) {
		keepZero(c)
	} else if c.Planned().IsPresent() {
		c.ChildrenReusingCursor(attrtree.ReadOnly|attrtree.OptionalComputed|attrtree.DependsOnOtherFields|attrtree.SDKZeroIsUnset|attrtree.SDKZeroEqualsNull, p.carry)
	}
}

// keepZero plans the zero that the state has for a field that is left out, so that no change shows.
// Outside sets it goes by path, which the plan made at apply cannot see differently.
func keepZero(c *cursor.Cursor) {
	around := c.Parent.Stored()
	if c.Node.Parent.IsInSet() {
		around = c.Parent.Prior
	}
	if stored := around.At(c.Index()); stored.IsUnknown() || !around.IsNull() && c.Node.MeansNull(stored) {
		c.Set(stored)
	}
}

// storedOrBlank is all that Terraform lets a provider plan for a blank argument.
func storedOrBlank(n *attrtree.Node, planned, stored value.Value) value.Value {
	if isReset := n.Is(attrtree.ResetsWhenRemoved) && planned.IsUnknown(); stored.IsPresent() && !isReset {
		return stored
	}
	return value.NewString("")
}

// pairAgain finds the elements that equal a prior one only now that modifiers have set their
// defaulted fields. Taken for new in every plan, they would never settle.
func (p *planner) pairAgain() {
	if !p.edited || p.creating() {
		return
	}
	p.root.ForgetPairs()
	p.carry(p.root)
	for i, c := range p.requested {
		p.requested[i] = c.UnderNewPairing()
	}
}

// keepSpelling plans the stored form of a value that means the same, so that no change shows.
//
// It looks only at the same path, never at the paired element, and only at values that cannot be
// partly unknown. So the plan made at apply, when more is known, comes to the same spelling.
func keepSpelling(c *cursor.Cursor) {
	n, planned := c.Node, c.Planned()
	if !planned.IsPresent() || n.Is(attrtree.InReadOnly) {
		return
	}
	stored := c.Stored()
	switch {
	case n.Merges != nil && planned.IsBlank() && stored.IsBlank() && c.Parent.Stored().IsPresent():
		c.Set(stored)
	case !stored.IsPresent():
	case n.Kind.IsScalar() || n.HasDefault() && c.Config.IsNull() && !n.Holds(attrtree.ReadOnly|attrtree.OptionalComputed):
		if !n.Is(attrtree.Timeouts) && match.Matches(n, planned, stored, 0) {
			c.Set(stored.Clone())
		}
	case n.IsNested():
		c.Children(attrtree.HasCanonicalForm|attrtree.Unordered|attrtree.Supplied, keepSpelling)
	}
}

// keepEquivalent plans a stored value that satisfies the configured one, so that no change shows.
// It comes last, since all else compares with the baseline, which has the configured value there.
func keepEquivalent(c *cursor.Cursor) {
	n, planned := c.Node, c.Planned()
	switch {
	case !planned.IsPresent() || n.Kind == value.List || n.Kind == value.Set:
	case !n.IsLeaf():
		c.Children(attrtree.Remembered, keepEquivalent)
	case n.KeepsEquivalent() && c.Stored().IsPresent() && match.Matches(n, planned, c.Prior, 0):
		c.Set(c.Stored())
	}
}
