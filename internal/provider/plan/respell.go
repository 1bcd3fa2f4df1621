package plan

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// respell returns a value that a modifier made in Go, with the planned form of each part that means
// the same. Go has lost the difference between null and empty, which Terraform insists on, and has
// no unknown: a part that is computed or not yet known stays as planned if it was left at zero.
func respell(n *attrtree.Node, config, planned, made value.Value) value.Value {
	switch {
	case n.Is(attrtree.WriteOnly):
		return value.Value{}
	case !planned.HasUnknown() && match.Matches(n, planned, made, 0):
		return planned
	case n.IsLeaf():
		return made
	}
	partner := counterparts(n, config, planned, made)
	return made.Rebuild(func(i int, part value.Value) value.Value {
		node, j := n.Part(i), partner(i)
		was := planned.At(j)
		if j == match.None || planned.IsNull() {
			was = value.NewUnknown()
		}
		if (node.Is(attrtree.ReadOnly|attrtree.OptionalComputed) || config.At(j).IsUnknown()) && node.IsZero(part) {
			return was
		}
		return respell(node, config.At(j), was, part)
	})
}

// counterparts tells where each part of made is in planned. What is configured cannot have moved.
func counterparts(n *attrtree.Node, config, planned, made value.Value) func(int) int {
	var partners []int
	switch {
	case n.Kind == value.Map:
		partners = match.ByMapKey(n, made, planned)
	case n.Kind == value.Object || !config.IsNull():
		return func(i int) int { return i }
	case n.IsKeyed():
		partners = match.NewPairing(n, made, planned).ByContent(attrtree.NotKey).Partners
	default:
		partners = match.NewPairing(n, made, planned).ByContentIgnoringMore(0, attrtree.ReadOnly|attrtree.OptionalComputed).Partners
	}
	return func(i int) int { return partners[i] }
}
