package reconcile

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Unremoved returns the places where the answer to an update still has what the update removes, and
// where that would pass for the API's own: an addition, or a value that the server has chosen again.
func (b Baseline) Unremoved(update *cursor.Cursor, answer value.Value) []value.Path {
	reset := make(map[string]bool, len(b.Reset))
	for _, place := range b.Reset {
		reset[place.ID] = true
	}
	return unremoved(update, answer, reset)
}

func unremoved(update *cursor.Cursor, answer value.Value, reset map[string]bool) (paths []value.Path) {
	n := update.Node
	keepsExtra := n.Extras != nil && !update.Planned().HasUnknown() && update.Prior.IsPresent() && stillHas(update, answer)
	if keepsExtra || n.Is(attrtree.ResetsWhenRemoved) && reset[update.ID()] && match.Matches(n, update.Prior, answer, unanswered) {
		paths = append(paths, update.Path())
	}
	const watched = attrtree.Accepted | attrtree.ResetsWhenRemoved
	switch {
	case n.Kind == value.Object:
		update.Children(watched, func(field *cursor.Cursor) {
			paths = append(paths, unremoved(field, answer.At(field.Index()), reset)...)
		})
	case n.Elem != nil && n.Elem.Holds(watched):
		for i, j := range partners(n, update.Planned(), answer) {
			paths = append(paths, unremoved(update.Element(i), answer.At(j), reset)...)
		}
	}
	return paths
}

func stillHas(update *cursor.Cursor, answer value.Value) bool {
	n := update.Node
	if n.Elem == nil {
		// covers reports whether v is the prior value with only additions.
		covers := func(v value.Value) bool {
			if n.IsLeaf() {
				return match.Matches(n, update.Prior, keyRules{extras: n.Extras}.apply(n, update.Prior, v), 0)
			}
			return !slices.ContainsFunc(n.Fields, func(field *attrtree.Node) bool {
				was := update.Prior.At(field.Index)
				return was.IsPresent() && !match.Matches(field, was, v.At(field.Index), unanswered)
			})
		}
		return covers(answer) && !covers(update.Planned())
	}
	removed := n.WithoutNullElements(update.Removed())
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
