package plan

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// replacements returns the top-level attributes that force replacement. Deeper paths would not do:
// Terraform follows them by index, and would compare an element with its neighbour.
func (p *planner) replacements() (fields []*attrtree.Node) {
	if p.creating() {
		return nil
	}
	forced, asked := false, map[*attrtree.Node]bool{}
	for _, c := range p.requested {
		if c.Parent == nil {
			forced = true
		} else if top := topLevel(c); !asked[top] {
			asked[top] = c.Changed()
		}
	}
	everything := forced || p.hasTriggered(p.root)
	p.root.Children(0, func(c *cursor.Cursor) {
		if asked[c.Node] || everything && c.Changed() || p.replaces(c) {
			fields = append(fields, c.Node)
		}
	})
	if forced && len(fields) == 0 {
		return p.forceReplacement()
	}
	return fields
}

func topLevel(c *cursor.Cursor) *attrtree.Node {
	for c.Parent.Parent != nil {
		c = c.Parent
	}
	return c.Node
}

// forceReplacement replaces an object of which nothing changes. Terraform heeds only a path whose value does.
func (p *planner) forceReplacement() (fields []*attrtree.Node) {
	p.root.Children(attrtree.ReadOnly, func(c *cursor.Cursor) {
		if c.Node.Is(attrtree.ReadOnly) {
			c.Set(value.NewUnknown())
			fields = append(fields, c.Node)
		}
	})
	if len(fields) == 0 {
		p.report.Errorf(nil, summaries.FaultyModifier, "Terraform replaces a resource only when an attribute changes, and this one has none that is computed. The provider's authors can add one, such as id.")
	}
	return fields
}

func (p *planner) replaces(c *cursor.Cursor) bool {
	n := c.Node
	switch {
	case !n.Holds(attrtree.Replace):
		return false
	case p.hasTriggered(c):
		return true
	case n.Elem != nil:
		return n.Elem.Holds(attrtree.Replace) && p.elementsReplace(c)
	}
	return slices.ContainsFunc(n.Fields, func(field *attrtree.Node) bool { return field.Holds(attrtree.Replace) && p.replaces(c.Field(field)) })
}

// hasTriggered reports whether one of the place's own triggers does.
func (p *planner) hasTriggered(c *cursor.Cursor) bool {
	if !c.Node.Is(attrtree.Replace) {
		return false
	}
	if c.IsNewlyExcluded() {
		return slices.ContainsFunc(c.Node.Triggers, func(trigger attrtree.Replacement) bool { return !trigger.IfConfigured })
	}
	if !c.Changed() {
		return false
	}
	return slices.ContainsFunc(c.Node.Triggers, func(trigger attrtree.Replacement) (fires bool) {
		switch {
		case trigger.OnSwitch:
			set, decided := c.Node.IsSet(c.Config)
			wasSet, _ := c.Node.IsSet(c.Prior)
			// A switch away from this variant shows in the one that comes, so an unknown here need not replace.
			return decided && set != wasSet || !decided && !wasSet
		case trigger.IfConfigured:
			return !c.Config.IsNull()
		case trigger.If == nil || c.Planned().IsUnknown() || match.HasUnknown(c.Node, c.Config, attrtree.ReadOnly|match.Unstored):
			return true
		}
		err := diag.Guard(func() error { fires = trigger.If(c.Prior, c.Planned()); return nil })
		if err != nil {
			path := c.Node.Path()
			if c.Root() == p.root {
				path = c.Path()
			}
			p.report.Fail(path, "Cannot plan this change", err)
		}
		return fires
	})
}

// elementsReplace reports whether a trigger fires in an element that stays. An element that comes or
// goes changes the collection, and fires only a trigger on its key.
func (p *planner) elementsReplace(c *cursor.Cursor) bool {
	n, planned := c.Node, c.Planned()
	keyReplaces := n.Elem.Is(attrtree.Key) && n.Elem.Is(attrtree.Replace) ||
		slices.ContainsFunc(n.Elem.Fields, func(f *attrtree.Node) bool { return f.Is(attrtree.Key) && f.Is(attrtree.Replace) })
	if planned.IsUnknown() {
		return keyReplaces || c.Prior.Len() > 0
	}
	pairing := match.NewPairing(n, planned, c.Prior)
	for i, partner := range c.Partners() {
		if partner < 0 {
			continue
		}
		pairing.Join(i, partner)
		if p.replaces(c.Element(i)) {
			return true
		}
	}
	added, removed := pairing.WithoutOptionalKeys().Leftovers()
	switch {
	case keyReplaces:
		return len(added)+len(removed) > 0
	case len(removed) == 0:
		return false
	case n.IsKeyed():
		return p.unknownKeysReplace(c, added, removed)
	}
	if slices.Contains(c.Partners(), match.Undecided) {
		return p.editsReplace(c, pairing, true)
	}
	// The plan that did not yet know the pairs may have promised an update, so its reading counts too.
	drafted := c.Redrafted()
	return p.editsReplace(c, pairing, false) &&
		(drafted.Planned().Len() != planned.Len() || p.editsReplace(drafted, match.NewPairing(n, drafted.Planned(), c.Prior).ByOptionalKey().WithoutOptionalKeys(), false))
}

// editsReplace pairs the free elements of a collection without a key, where an edited element is one
// removed and one added: first with any that has the same triggers, and then in order. While
// elements are unknown their order is too, so more than one way to pair the rest counts as replacing.
func (p *planner) editsReplace(c *cursor.Cursor, pairing *match.Pairing, undecided bool) bool {
	unpaired, _ := pairing.Leftovers()
	added, removed := pairing.ByContentIgnoringMore(attrtree.NeverReplaces|match.Unstored, attrtree.NoRead).Leftovers()
	if undecided && len(added)*len(removed) > 1 {
		return true
	}
	pairing.JoinInOrder()
	return slices.ContainsFunc(unpaired, func(i int) bool {
		return pairing.Partners[i] >= 0 && p.replacesAgainst(c.Element(i), c.Prior.At(pairing.Partners[i]))
	})
}

// unknownKeysReplace asks whether an element whose key is unknown would replace as any of the free prior elements.
func (p *planner) unknownKeysReplace(c *cursor.Cursor, added, removed []int) bool {
	first := c.Prior.At(removed[0])
	alike := !slices.ContainsFunc(removed, func(j int) bool { return !match.Matches(c.Node.Elem, first, c.Prior.At(j), attrtree.NeverReplaces) })
	return slices.ContainsFunc(added, func(i int) bool {
		return c.Partners()[i] == match.Undecided && (!alike || p.replacesAgainst(c.Element(i), first))
	})
}

func (p *planner) replacesAgainst(elem *cursor.Cursor, prior value.Value) bool {
	supposed := elem.Against(prior)
	new(planner).carry(supposed)
	return p.replaces(supposed)
}
