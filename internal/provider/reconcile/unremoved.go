package reconcile

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Unremoved returns the places whose additions are ignored, and where the answer to an update still has a part that it removes.
func (a *Acceptor) Unremoved(update *cursor.Cursor, answer value.Value) (paths []value.Path) {
	n := update.Node
	if n.Extras != nil && !update.Planned().HasUnknown() && update.Prior.IsPresent() && a.stillHas(update, answer) {
		paths = append(paths, update.Path())
	}
	switch {
	case n.Kind == value.Object:
		update.Children(schema.Accepted, func(field *cursor.Cursor) { paths = append(paths, a.Unremoved(field, answer.At(field.Index()))...) })
	case n.Elem != nil && n.Elem.Holds(schema.Accepted) && n.IsKeyed():
		for i, j := range partners(n, update.Planned(), answer) {
			paths = append(paths, a.Unremoved(update.Element(i), answer.At(j))...)
		}
	}
	return paths
}

func (a *Acceptor) stillHas(update *cursor.Cursor, answer value.Value) bool {
	n := update.Node
	if n.Elem == nil {
		// covers reports whether v is the prior value with only additions.
		covers := func(v value.Value) bool {
			if n.IsLeaf() {
				return match.Matches(n, update.Prior, withoutExtraKeys(n, n.Extras, update.Prior, v), 0)
			}
			return !slices.ContainsFunc(n.Fields, func(field *schema.Node) bool {
				was := update.Prior.At(field.Index)
				return was.IsPresent() && !match.Matches(field, was, v.At(field.Index), unanswered)
			})
		}
		return covers(answer) && !covers(update.Planned())
	}
	removed := n.Dense(update.Removed())
	if n.Kind != value.Map {
		// Of two equal elements, one may stay.
		kept := pair(n, update.Planned(), answer)
		answer = answer.Filter(func(j int) bool { return kept.Owner(j) < 0 })
	}
	for i, j := range partners(n, removed, answer) {
		if j >= 0 && match.Matches(n.Elem, removed.At(i), answer.At(j), unanswered) {
			return true
		}
	}
	return false
}
