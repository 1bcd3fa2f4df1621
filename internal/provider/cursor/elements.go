package cursor

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// IsAdded reports whether the planned element i of a collection is new, or means something else than its partner.
func (c *Cursor) IsAdded(i int) bool {
	if c.Node.Is(attrtree.DropsNulls) && c.Planned().At(i).IsNull() {
		return false
	}
	return c.Partners()[i] < 0 || c.Element(i).Edited()
}

// Removed returns the prior elements of a collection that no planned one is paired with.
func (c *Cursor) Removed() value.Value {
	stays := slices.Repeat([]bool{c.Planned().IsUnknown()}, c.Prior.Len())
	for _, j := range c.Partners() {
		if j >= 0 {
			stays[j] = true
		}
	}
	return c.Prior.Filter(func(j int) bool { return !stays[j] })
}
