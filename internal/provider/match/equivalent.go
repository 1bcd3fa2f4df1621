// Package match decides which values mean the same, and pairs the elements of two collections.
package match

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Unstored is what no comparison looks at: the API never sees timeouts, and state never holds a write-only value.
const Unstored = schema.Timeouts | schema.WriteOnly

// Matches reports whether have means what want does, apart from nodes with a trait in ignore.
// An unknown in want matches anything; an unknown in have matches only that.
func Matches(n *schema.Node, want, have value.Value, ignore schema.Trait) bool {
	switch {
	case n.Is(ignore) || want.IsUnknown():
		return true
	case n.Is(schema.ZeroIsNull) && want.IsBlank() && have.IsBlank():
		return true
	case !want.IsPresent() || !have.IsPresent():
		return want.IsNull() && have.IsNull()
	case n.Kind == value.Dynamic:
		return matchesUntyped(want, have) || !want.HasUnknown() && !have.HasUnknown() && matchesUntyped(n.Canonical(want), n.Canonical(have))
	case n.IsLeaf():
		return want.Text() == have.Text() || n.Canonical(want).Text() == n.Canonical(have).Text()
	case want.Len() != have.Len():
		return false
	case n.Is(schema.Unordered):
		return IsPermutation(n, want, have, ignore)
	}
	var partners []int
	if n.Kind == value.Map {
		partners = ByMapKey(n, want, have)
	}
	for i, part := range want.Elems() {
		j := i
		if partners != nil {
			j = partners[i]
		}
		if j == None || !Matches(n.Part(i), part, have.At(j), ignore) {
			return false
		}
	}
	return true
}

// IsPermutation reports whether two lists or sets hold matching elements, in any order.
func IsPermutation(n *schema.Node, want, have value.Value, ignore schema.Trait) bool {
	return want.Len() == have.Len() && NewPairing(n, want, have).ByContent(ignore).IsComplete()
}

// matchesUntyped compares dynamic values by content: an API answers in JSON, which has no sets or tuples.
func matchesUntyped(want, have value.Value) bool {
	switch {
	case want.IsUnknown():
		return true
	case isSequence(want) && isSequence(have) && (want.Kind() == value.Set || have.Kind() == value.Set):
		return slices.EqualFunc(sortedByHash(want), sortedByHash(have), matchesUntyped)
	}
	return want.Kind() == have.Kind() && want.Text() == have.Text() &&
		slices.Equal(want.Keys(), have.Keys()) && slices.EqualFunc(want.Elems(), have.Elems(), matchesUntyped)
}

func isSequence(v value.Value) bool { return v.Kind() == value.List || v.Kind() == value.Set }

func sortedByHash(v value.Value) []value.Value {
	return slices.SortedFunc(slices.Values(v.Elems()), func(a, b value.Value) int {
		return cmp.Compare(hashUntyped(a), hashUntyped(b))
	})
}

// Duplicates returns, for each element of a list or set that matches an earlier one, both positions.
// Elements with an unknown outside ignore are passed over.
func Duplicates(n *schema.Node, v value.Value, ignore schema.Trait) (pairs [][2]int) {
	firsts := make(map[uint64][]int, v.Len())
	for i, elem := range v.Elems() {
		if HasUnknown(n.Elem, elem, ignore) {
			continue
		}
		hash := lens{ignore: ignore}.hash(n.Elem, elem)
		at := slices.IndexFunc(firsts[hash], func(j int) bool { return Matches(n.Elem, elem, v.At(j), ignore) })
		if at >= 0 {
			pairs = append(pairs, [2]int{firsts[hash][at], i})
		} else {
			firsts[hash] = append(firsts[hash], i)
		}
	}
	return pairs
}

// HasUnknown reports whether v holds an unknown outside the nodes with a trait in ignore.
func HasUnknown(n *schema.Node, v value.Value, ignore schema.Trait) bool {
	found := false
	eachUnknown(n, v, ignore, func(*schema.Node) { found = true })
	return found
}

func eachUnknown(n *schema.Node, v value.Value, ignore schema.Trait, visit func(*schema.Node)) {
	switch {
	case n.Is(ignore):
	case v.IsUnknown() || n.IsLeaf() && v.HasUnknown():
		visit(n)
	case !n.IsLeaf():
		for i, part := range v.Elems() {
			eachUnknown(n.Part(i), part, ignore, visit)
		}
	}
}
