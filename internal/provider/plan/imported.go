package plan

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// refuseErasure refuses to clear an imported secret that the configuration leaves out. Terraform
// writes every sensitive argument of a generated configuration as null, so that is seldom meant.
func (p *planner) refuseErasure(c *cursor.Cursor, stored value.Value) {
	n, planned := c.Node, c.Planned()
	switch {
	case n.Is(attrtree.InReadOnly|attrtree.Local|attrtree.WriteOnly) || !stored.IsPresent() || planned.IsUnknown():
	case c.Parent != nil && c.Config.IsNull() && n.IsHiddenInConfiguration():
		if !n.MeansNull(stored) && !stored.IsBlank() && !match.Matches(n, planned, stored, match.Unstored) {
			p.report.Errorf(c.Path(), "This would erase an imported secret",
				"has a value in the imported object and none in the configuration, so the apply would clear or reset it. "+
					"A generated configuration has null for every sensitive argument.\n\n"+
					"To keep it, fill it in, or list it in ignore_changes.\n"+
					`To clear it on purpose, set it to an empty value such as "", or apply any other change to the object before you remove it.`)
		}
	case planned.IsNull():
	case n.Kind == value.Object:
		c.Children(attrtree.Sensitive, func(field *cursor.Cursor) { p.refuseErasure(field, stored.At(field.Index())) })
	case n.IsNested():
		for i, j := range partnersWithoutSecrets(c, stored) {
			p.refuseErasure(c.Element(i), stored.At(j))
		}
	}
}

// partnersWithoutSecrets also pairs the elements that the lack of a secret sets apart, and then the rest in order.
func partnersWithoutSecrets(c *cursor.Cursor, stored value.Value) []int {
	n := c.Node
	if n.Kind == value.Map {
		return match.ByMapKey(n, c.Planned(), stored)
	}
	pairing := match.NewPairing(n, c.Planned(), stored)
	if n.IsKeyed() {
		return pairing.ByContent(attrtree.NotKey).Partners
	}
	return pairing.ByOptionalKey().ByContentIgnoringMore(match.Unstored, attrtree.ReadOnly|attrtree.NoRead, attrtree.Sensitive).JoinInOrder().Partners
}
