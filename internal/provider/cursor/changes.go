package cursor

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// notConfigured is what may be unknown without making a pairing undecided.
const notConfigured = attrtree.ReadOnly | match.Unstored

// Partners returns, for each planned element of a collection, the position of its prior element,
// match.None or match.Undecided. Elements are paired once, however often the plan is edited within them.
func (c *Cursor) Partners() []int {
	planned := c.Planned()
	if planned.Len() == 0 {
		return nil
	}
	first := &planned.Elems()[0]
	partners, paired := c.tree.partners[first]
	if !paired {
		if c.tree.partners == nil {
			c.tree.partners = map[*value.Value][]int{}
		}
		partners = c.pair(planned)
		c.tree.partners[first] = partners
	}
	return partners
}

// ForgetPairs has all elements paired anew, as they are now planned. Existing cursors keep their Prior.
func (c *Cursor) ForgetPairs() { clear(c.tree.partners) }

// UnderNewPairing returns the cursor of the same place under the present pairing, or c if the place is no more.
func (c *Cursor) UnderNewPairing() *Cursor {
	switch {
	case c.Parent == nil || !c.Exists():
		return c
	case c.Parent.Node.Elem == nil:
		return c.Parent.UnderNewPairing().Field(c.Node)
	}
	return c.Parent.UnderNewPairing().Element(c.index)
}

func (c *Cursor) pair(planned value.Value) []int {
	n := c.Node
	switch {
	case c.Prior.IsUnknown():
		return slices.Repeat([]int{match.Undecided}, planned.Len())
	case c.Prior.Len() == 0:
		return slices.Repeat([]int{match.None}, planned.Len())
	case n.Kind == value.Map:
		partners := match.ByMapKey(n, planned, c.Prior)
		for i := 0; n.Is(attrtree.DropsNulls) && i < len(partners); i++ {
			if planned.At(i).IsNull() {
				partners[i] = match.Excluded
			} else if c.Prior.At(partners[i]).IsNull() {
				partners[i] = match.None
			}
		}
		return partners
	}
	pairing := match.NewPairing(n, planned, c.Prior).ByOptionalKey()
	if !n.IsKeyed() && match.HasUnknown(n, c.Config, notConfigured) {
		// The unknown may turn out equal to any element that has no key, and take its partner.
		unpaired, _ := pairing.WithoutOptionalKeys().Leftovers()
		for _, i := range unpaired {
			pairing.Partners[i] = match.Undecided
		}
		return pairing.Partners
	}
	if !n.IsKeyed() {
		pairing.ByContentIgnoringMore(match.Unstored, attrtree.ReadOnly, attrtree.NoRead|attrtree.HasNoReadIf)
		if c.tree.imported && n.Holds(attrtree.NoRead) && !pairing.IsComplete() {
			// An element with a secret, which the import lacks, may have lost its partner to one that would take any.
			if blind := match.NewPairing(n, planned, c.Prior).ByOptionalKey().ByContent(notConfigured | attrtree.NoRead); blind.IsComplete() {
				return blind.Partners
			}
		}
		return pairing.Partners
	}
	for i := range planned.Len() {
		if match.HasUnknown(n.Elem, c.Config.At(i), notConfigured|attrtree.NotKey) {
			pairing.Partners[i] = match.Undecided
		}
	}
	return pairing.ByContent(attrtree.NotKey).Partners
}

// Changed reports whether the planned value may mean something else than the prior one. An unknown may.
func (c *Cursor) Changed() bool {
	return c.Prior.IsUnknown() || !c.matches(c.baseline(c.Node, c.Prior), c.Planned())
}

func (c *Cursor) matches(want, have value.Value) bool {
	if c.Parent != nil && c.Parent.Node.HasFormsByKey() && c.Exists() {
		return match.MatchesUnderKey(c.Parent.Node, c.Parent.Planned().Keys()[c.index], want, have)
	}
	return match.Matches(c.Node, want, have, match.Unstored)
}

// Edited reports whether the known parts of the planned value mean something else than the prior
// one. At apply, that is what the configuration asks to change.
func (c *Cursor) Edited() bool {
	if c.Node.Is(attrtree.WriteOnly) {
		return c.IsConfigured()
	}
	return c.Planned().IsUnknown() || !c.matches(c.Planned(), c.Prior)
}

// IsConfigured reports whether the configuration says anything at the place.
func (c *Cursor) IsConfigured() bool {
	if c.Node.Is(attrtree.Block) {
		set, _ := c.Node.IsSet(c.Config)
		return set
	}
	return !c.Config.IsNull() && !c.Node.Is(attrtree.InReadOnly)
}

// baseline makes a wildcard of each secret that an import could not read and no update could set.
// Its first configured value is taken to be the one that the object has.
func (c *Cursor) baseline(n *attrtree.Node, prior value.Value) value.Value {
	switch {
	case !c.tree.imported || !n.Holds(attrtree.NoRead):
		return prior
	case isUnreadAndFixed(n, prior):
		return value.NewUnknown()
	case n.IsLeaf():
		return prior
	}
	return prior.Rebuild(func(i int, part value.Value) value.Value { return c.baseline(n.Part(i), part) })
}

// IsUnverifiedImport reports whether the object was imported and the API never returns this value. Any
// configured value then counts as unchanged, since there is nothing to compare it with.
func (c *Cursor) IsUnverifiedImport() bool {
	return c.tree.imported && c.Parent.Prior.IsPresent() && isUnreadAndFixed(c.Node, c.Prior)
}

func isUnreadAndFixed(n *attrtree.Node, prior value.Value) bool {
	return n.Is(attrtree.NoRead) && n.Is(attrtree.InReplace) && (prior.IsNull() || n.Is(attrtree.Block|attrtree.SDKZeroIsUnset) && prior.IsBlank() && !n.IsLeaf())
}
