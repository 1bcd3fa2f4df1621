// Package reconcile turns what an API answers into what Terraform should store.
package reconcile

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// unanswered is what an answer says nothing about.
const unanswered = match.Unstored | attrtree.NoRead

// Merge returns the answer in the form of the reference, a planned or prior state, wherever the two
// mean the same: its order, spelling and nulls. Where they differ the answer stands. What is never
// read back comes from the reference.
func Merge(n *attrtree.Node, reference, answer value.Value) value.Value {
	switch {
	case n.Is(attrtree.WriteOnly):
		return value.Value{}
	case reference.IsUnknown():
		return without(n, answer, func(n *attrtree.Node, _ value.Value) bool {
			return n.Is(attrtree.NoRead) && !n.Is(attrtree.InReadOnly|attrtree.OptionalComputed)
		})
	case n.Is(unanswered):
		return Overlay(n, reference, answer)
	case n.IsLeaf() || !reference.IsPresent() || !answer.IsPresent():
		if match.Matches(n, reference, answer, 0) && !reference.HasUnknown() {
			return reference
		}
		return Unread(n, answer)
	case n.Kind == value.Object:
		return answer.Rebuild(func(i int, part value.Value) value.Value { return Merge(n.Fields[i], reference.At(i), part) })
	case n.Kind == value.Map:
		return mergeMap(n, reference, answer)
	}
	return withNulls(n, reference, mergeElements(n, n.WithoutNullElements(reference), n.WithoutNullElements(answer)))
}

// withNulls puts the null elements of the reference, which the API never saw, back where they were.
func withNulls(n *attrtree.Node, reference, merged value.Value) value.Value {
	if !n.Is(attrtree.DropsNulls) {
		return merged
	}
	var elems []value.Value
	rest := merged.Elems()
	for _, was := range reference.Elems() {
		if was.IsNull() {
			elems = append(elems, was)
		} else if len(rest) > 0 {
			elems, rest = append(elems, rest[0]), rest[1:]
		}
	}
	return value.NewSequence(n.Kind, append(elems, rest...))
}

// Unread returns an answer that has no reference. Whatever it holds for a secret is a mask or a zero.
func Unread(n *attrtree.Node, answer value.Value) value.Value {
	return without(n, answer, func(n *attrtree.Node, _ value.Value) bool { return n.Is(attrtree.NoRead) })
}

// Stored returns an object that the author made for the state itself, in an import or an upgrade.
func Stored(n *attrtree.Node, object value.Value) value.Value {
	return without(n, object, func(n *attrtree.Node, v value.Value) bool { return n.Is(attrtree.NoRead) && n.IsZero(v) })
}

// WithoutWriteOnly returns a stored object without the values of attributes that have since become write-only.
func WithoutWriteOnly(n *attrtree.Node, object value.Value) value.Value {
	return without(n, object, func(*attrtree.Node, value.Value) bool { return false })
}

// without nulls the write-only values in v, and the noread ones that drop selects.
func without(n *attrtree.Node, v value.Value, drop func(*attrtree.Node, value.Value) bool) value.Value {
	switch {
	case n.Is(attrtree.WriteOnly) || drop(n, v):
		return value.Value{}
	case n.IsLeaf() || !n.Holds(attrtree.WriteOnly|attrtree.NoRead):
		return v
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return without(n.Part(i), part, drop) })
}

func mergeMap(n *attrtree.Node, reference, answer value.Value) value.Value {
	entries := make([]value.Entry, answer.Len())
	for j, i := range match.ByMapKey(n, answer, reference) {
		if i == match.None {
			entries[j] = value.Entry{Key: answer.Keys()[j], Value: Unread(n.Elem, answer.At(j))}
			continue
		}
		key, was, elem := reference.Keys()[i], reference.At(i), answer.At(j)
		if n.HasFormsByKey() && !was.HasUnknown() && match.MatchesUnderKey(n, key, was, elem) {
			elem = was
		}
		entries[j] = value.Entry{Key: key, Value: Merge(n.Elem, was, elem)}
	}
	for i := 0; n.Is(attrtree.DropsNulls) && i < reference.Len(); i++ {
		if reference.At(i).IsNull() {
			// Where the answer has the key, its entry comes first and stands.
			entries = append(entries, value.Entry{Key: reference.Keys()[i]})
		}
	}
	merged, _ := value.NewMap(entries)
	return merged
}

// pair finds each element of the reference in the answer, looking past more and more of what the server may change.
func pair(n *attrtree.Node, reference, answer value.Value) *match.Pairing {
	pairing := match.NewPairing(n, reference, answer).ByOptionalKey()
	for _, ignore := range pairingSteps(n) {
		pairing.ByContent(ignore)
	}
	return pairing
}

// pairingSteps returns what each pass over the elements of n looks past.
func pairingSteps(n *attrtree.Node) []attrtree.Trait {
	steps := []attrtree.Trait{unanswered}
	if n.IsKeyed() {
		return append(steps, attrtree.NotKey)
	}
	for _, changeable := range []attrtree.Trait{attrtree.ChangesInUpdates, attrtree.ReadOnly, attrtree.OptionalComputed} {
		if n.Elem.Holds(changeable) {
			steps = append(steps, steps[len(steps)-1]|changeable)
		}
	}
	return steps
}

// partners returns the position in the answer of each element of the reference, which may be a map too.
func partners(n *attrtree.Node, reference, answer value.Value) []int {
	if n.Kind == value.Map {
		return match.ByMapKey(n, reference, answer)
	}
	return pair(n, reference, answer).Partners
}

func mergeElements(n *attrtree.Node, reference, answer value.Value) value.Value {
	pairing := pair(n, reference, answer)
	missing, extra := pairing.Leftovers()
	if n.Kind == value.Set && len(extra) > 0 {
		extra = withoutRepeats(n, answer, extra)
	}
	if !n.IsKeyed() && len(missing) == len(extra) {
		// As many came as went: these elements have drifted, and keep their secrets and forms.
		for k := range missing {
			pairing.Join(missing[k], extra[k])
		}
		extra = nil
	}

	if !n.Is(attrtree.Unordered) {
		merged := answer.Rebuild(func(_ int, elem value.Value) value.Value { return Unread(n.Elem, elem) })
		for i, j := range pairing.Partners {
			if j != match.None {
				merged.Elems()[j] = Merge(n.Elem, reference.At(i), answer.At(j))
			}
		}
		return merged
	}
	merged := make([]value.Value, 0, answer.Len())
	for i, j := range pairing.Partners {
		if j != match.None {
			merged = append(merged, Merge(n.Elem, reference.At(i), answer.At(j)))
		} else if len(extra) > 0 {
			merged, extra = append(merged, Unread(n.Elem, answer.At(extra[0]))), extra[1:]
		}
	}
	for _, j := range extra {
		merged = append(merged, Unread(n.Elem, answer.At(j)))
	}
	return value.NewSequence(n.Kind, merged)
}

// withoutRepeats drops from the extra elements of a set those that the answer gives twice.
func withoutRepeats(n *attrtree.Node, answer value.Value, extra []int) []int {
	isExtra := make(map[int]bool, len(extra))
	for _, j := range extra {
		isExtra[j] = true
	}
	for _, twins := range match.Duplicates(n, answer, 0) {
		if first, later := twins[0], twins[1]; isExtra[later] {
			isExtra[later] = false
		} else {
			isExtra[first] = false
		}
	}
	return slices.DeleteFunc(extra, func(j int) bool { return !isExtra[j] })
}

// Overlay returns the reference with its unknowns taken from the answer, whatever else that says.
func Overlay(n *attrtree.Node, reference, answer value.Value) value.Value {
	switch {
	case !reference.HasUnknown():
		return reference
	case reference.IsUnknown() || n.IsLeaf():
		return answer
	}
	partner := func(i int) int { return i }
	if n.Kind != value.Object {
		positions := partners(n, reference, answer)
		partner = func(i int) int { return positions[i] }
	}
	return reference.Rebuild(func(i int, part value.Value) value.Value { return Overlay(n.Part(i), part, answer.At(partner(i))) })
}

// WithWriteOnly returns the planned state with the configuration's write-only values in it, for a request.
func WithWriteOnly(n *attrtree.Node, planned, config value.Value) value.Value {
	switch {
	case n.Is(attrtree.WriteOnly):
		return config
	case !n.Holds(attrtree.WriteOnly):
		return planned
	}
	return planned.Rebuild(func(i int, part value.Value) value.Value {
		at := i
		if n.Kind == value.Map {
			at = config.Find(planned.Keys()[i])
		}
		return WithWriteOnly(n.Part(i), part, config.At(at))
	})
}
