package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// refusal says why Terraform would reject what is now planned at c, or returns nil. Terraform's own
// message would come later, and name neither the modifier nor the fix.
func refusal(c *cursor.Cursor) error {
	attribute := c
	for above := c.Parent; above != nil; above = above.Parent {
		if isFree(above) {
			return nil
		}
		if attribute.Node.Is(attrtree.InPlainValue) {
			attribute = above
		}
	}
	return judge(attribute)
}

// isFree reports whether the provider may plan anything at all for the place.
func isFree(c *cursor.Cursor) bool {
	return c.Node.Is(attrtree.ReadOnly) || c.Config.IsNull() && c.Node.IsPlannedByProvider()
}

func judge(c *cursor.Cursor) error {
	n, config, planned := c.Node, c.Config, c.Planned()
	isAttribute := c.Parent != nil && c.Parent.Node.Kind == value.Object && !n.Is(attrtree.Block)
	switch {
	case n.Is(attrtree.WriteOnly) && !planned.IsNull():
		return errors.New("it planned a write-only value, which must stay null")
	case n.Is(attrtree.WriteOnly) || isFree(c) || planned.Identical(config):
		return nil
	case isAttribute && config.IsPresent() && !config.HasUnknown() && planned.IsPresent() && planned.Identical(c.Stored()):
		return nil
	case config.IsNull():
		return fmt.Errorf("it planned %s for an attribute that is neither configured nor computed; tag the field optional,computed", n.Render(planned))
	case config.IsUnknown() && planned.IsPresent() && n.IsSpelledOut():
	case !n.IsNested() || planned.Kind() != config.Kind() || planned.Len() != config.Len() || !slices.Equal(planned.Keys(), config.Keys()):
		return fmt.Errorf("it planned %s where the configuration has %s; Terraform accepts only the configured value or, if that is known, the prior one at the same path", n.Render(planned), n.Render(config))
	}
	var first error
	c.Children(0, func(child *cursor.Cursor) {
		if err := judge(child); err != nil && first == nil {
			first = value.Within(n.Step(planned, child.Index()), err)
		}
	})
	return first
}
