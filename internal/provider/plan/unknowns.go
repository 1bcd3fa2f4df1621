package plan

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// mark records that a kept value was made unknown.
type mark struct {
	place      *cursor.Cursor
	kept, made value.Value
}

// source names a field that others change with, as seen from the cursor that encloses them all.
type source struct {
	from  *cursor.Cursor
	field *attrtree.Node
}

// markUnknowns makes unknown the computed values that a real change outdates. Without one it marks
// nothing, since an unknown is itself a change and the plan would never settle.
func (p *planner) markUnknowns() {
	if p.creating() || !p.root.Node.Holds(attrtree.Computed|attrtree.DependsOnOtherFields) || !p.root.Changed() {
		return
	}
	// A value can change with one that changes with a third.
	for marked := -1; marked < len(p.marks); {
		marked = len(p.marks)
		changed := map[source]bool{}
		p.markOutdated(p.root, changed)
		if len(changed) == 0 {
			return
		}
	}
}

func (p *planner) markOutdated(c *cursor.Cursor, changed map[source]bool) {
	planned := c.Planned()
	if isUnconfigured(c) && !planned.IsUnknown() && isOutdated(c, changed) && !p.isPinned(c) {
		made := unknownExceptKept(c.Node, planned)
		if c.IsLeftToServer() {
			made = value.NewUnknown()
		}
		if !made.Identical(planned) {
			p.marks = append(p.marks, mark{c, planned, made})
			c.Set(made)
		}
	} else if planned.IsPresent() {
		c.Children(attrtree.Computed|attrtree.DependsOnOtherFields, func(child *cursor.Cursor) { p.markOutdated(child, changed) })
	}
}

func isOutdated(c *cursor.Cursor, changed map[source]bool) bool {
	n := c.Node
	if c.IsLeftToServer() {
		return true
	}
	if !n.Is(attrtree.ChangesInUpdates) {
		// There is nothing to keep: the server has yet to choose, or the state is older than the field.
		// What is never read back, an update would not return either.
		return n.Is(attrtree.Computed) && !n.Is(attrtree.NoRead) && c.Planned().IsNull() && (n.Is(attrtree.OptionalComputed) || !n.IsPointer())
	}
	return n.Is(attrtree.Volatile) || slices.ContainsFunc(n.ChangesWith, func(field *attrtree.Node) bool {
		key := source{c.Enclosing(field), field}
		if _, asked := changed[key]; !asked {
			changed[key] = c.Reach(field).Changed()
		}
		return changed[key]
	})
}

// unmark takes back the unknowns that no modifier replaced or confirmed.
func (p *planner) unmark() {
	for _, m := range slices.Backward(p.marks) {
		if !p.isPinned(m.place) && m.place.Planned().Identical(m.made) {
			m.place.Set(m.kept)
		}
	}
	p.marks = nil
}

func (p *planner) isPinned(c *cursor.Cursor) bool {
	return c != nil && len(p.pinned) > 0 && (p.pinned[c.ID()] || p.isPinned(c.Parent))
}

// unknownExceptKept returns what is planned for an outdated value: unknown, but for fields that keep their prior value.
func unknownExceptKept(n *attrtree.Node, v value.Value) value.Value {
	switch {
	case n.Is(attrtree.KeepPrior):
		return v
	case n.Kind != value.Object || !n.Holds(attrtree.KeepPrior) || !v.IsPresent():
		return value.NewUnknown()
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return unknownExceptKept(n.Fields[i], part) })
}
