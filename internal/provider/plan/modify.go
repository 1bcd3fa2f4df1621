package plan

import (
	"context"
	"fmt"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Hook is a plan modifier with its type erased.
type Hook func(ctx context.Context, at Site) error

// modify runs a place's modifiers before those nested in it, and the resource's own last of all.
func (p *planner) modify(ctx context.Context, c *cursor.Cursor) {
	if c.Parent != nil {
		p.runModifiers(ctx, c)
	}
	switch planned := c.Planned(); {
	case c.Node.Elem != nil && planned.IsUnknown() && c.Node.Elem.Holds(attrtree.HasModifiers):
		// Replacement must be asked for now; when the elements are known it is too late.
		p.modify(ctx, c.AnyElement())
	case !planned.IsNull() || !c.Prior.IsNull():
		c.Children(attrtree.HasModifiers, func(child *cursor.Cursor) { p.modify(ctx, child) })
	}
	if c.Parent == nil {
		p.runModifiers(ctx, c)
	}
}

func (p *planner) runModifiers(ctx context.Context, c *cursor.Cursor) {
	for i := range c.Node.Modifiers {
		modifier := &c.Node.Modifiers[i]
		hook, _ := modifier.Hook.(Hook)
		missedClient := &call.From(ctx).MissedClient
		missedClient.Store(false)
		if err := diag.Guard(func() error { return hook(ctx, Site{c, p, modifier, missedClient}) }); err != nil {
			p.report.Fail(c.Path(), "Cannot plan this change", err)
			return
		}
	}
}

// AddRefusal declares the changes of n that fail the plan, unless the object is replaced. condition is plain text.
func AddRefusal(s *attrtree.Scope, n *attrtree.Node, condition string, refuses func(prior, planned value.Value) bool) {
	if n.Is(attrtree.WriteOnly) {
		s.Failf(n, "a write-only value is never stored, so no change of it can be seen; declare RefuseChangeIf on the field that triggers sending it")
	}
	hook := Hook(func(_ context.Context, at Site) error {
		undecided := at.Planned().IsUnknown() || at.Prior.IsUnknown() || match.HasUnknown(n, at.Config, attrtree.ReadOnly|match.Unstored)
		isNew := at.Creating() || at.Parent != nil && (!at.Exists() || !at.Parent.Prior.IsPresent() || at.Parent.Node.Elem != nil && at.Prior.IsNull())
		if !undecided && !isNew && at.Changed() && refuses(at.Prior, at.Planned()) {
			at.planner.refusals = append(at.planner.refusals, diag.Diagnostic{Path: at.Path(), Summary: "This change is not possible",
				Detail: fmt.Sprintf("cannot change from %s to %s, because %s. Change it back, or taint the object to have it replaced.", n.Render(at.Prior), n.Render(at.Planned()), condition)})
		}
		return nil
	})
	s.AddModifier(n, attrtree.Modifier{Description: condition, Hook: hook}, "It cannot change if "+attrtree.EscapeMarkdown(condition))
}
