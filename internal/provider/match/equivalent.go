// Package match decides which values mean the same, and pairs the elements of two collections.
package match

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Unstored is what no comparison looks at: the API never sees timeouts or local settings, and state never holds a write-only value.
const Unstored = attrtree.Timeouts | attrtree.Local | attrtree.WriteOnly

// Matches reports whether have means what want does, apart from nodes with a trait in ignore.
// An unknown in want matches anything; an unknown in have matches only that.
func Matches(n *attrtree.Node, want, have value.Value, ignore attrtree.Trait) bool {
	switch {
	case n.Is(ignore) || want.IsUnknown():
		return true
	case want.Kind().IsScalar() && want.Kind() == have.Kind() && want.Text() == have.Text():
		return true
	case n.Is(attrtree.ZeroIsNull|attrtree.SDKZeroEqualsNull) && n.MeansNull(want) && n.MeansNull(have):
		return true
	case !want.IsPresent() || !have.IsPresent():
		return want.IsNull() && have.IsNull()
	case n.Kind == value.Dynamic:
		return matchesUntyped(want, have) || !want.HasUnknown() && !have.HasUnknown() && matchesUntyped(n.Canonical(want), n.Canonical(have))
	case n.IsLeaf():
		return n.Canonical(want).Text() == n.Canonical(have).Text()
	}
	want, have = n.WithoutNullElements(want), n.WithoutNullElements(have)
	if n.Is(attrtree.Unordered) {
		return IsPermutation(n, want, have, ignore)
	}
	if want.Len() != have.Len() {
		return false
	}
	var partners []int
	if n.Kind == value.Map {
		want, have = n.UnderKeys(want), n.UnderKeys(have)
		if !slices.Equal(want.Keys(), have.Keys()) {
			partners = ByMapKey(n, want, have)
		}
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

// MatchesUnderKey is Matches for two elements of the map n that have this key.
func MatchesUnderKey(n *attrtree.Node, key string, want, have value.Value) bool {
	return Matches(n.Elem, n.UnderKey(key, want), n.UnderKey(key, have), Unstored)
}

// IsPermutation reports whether two lists or sets hold matching elements, in any order.
func IsPermutation(n *attrtree.Node, want, have value.Value, ignore attrtree.Trait) bool {
	return want.Len() == have.Len() && NewPairing(n, want, have).ByContent(ignore).IsComplete()
}

// Duplicates returns, for each element of a list or set that matches an earlier one, both positions.
// Elements with an unknown outside ignore are passed over.
func Duplicates(n *attrtree.Node, v value.Value, ignore attrtree.Trait) (pairs [][2]int) {
	l := newHashFilter(n.Elem, ignore, v.Elems())
	// Each distinct element has the first slot that was free, counting up from its hash.
	firsts := make(map[uint64]int, v.Len())
	for i, elem := range v.Elems() {
		if HasUnknown(n.Elem, elem, ignore) || n.Is(attrtree.DropsNulls) && elem.IsNull() {
			continue
		}
		for slot := l.hash(n.Elem, elem); ; slot++ {
			first, taken := firsts[slot]
			if !taken {
				firsts[slot] = i
				break
			}
			if Matches(n.Elem, elem, v.At(first), ignore) {
				pairs = append(pairs, [2]int{first, i})
				break
			}
		}
	}
	return pairs
}

// HasUnknown reports whether v holds an unknown outside the nodes with a trait in ignore.
func HasUnknown(n *attrtree.Node, v value.Value, ignore attrtree.Trait) bool {
	found := false
	eachUnknown(n, v, ignore, func(*attrtree.Node) { found = true })
	return found
}

func eachUnknown(n *attrtree.Node, v value.Value, ignore attrtree.Trait, visit func(*attrtree.Node)) {
	switch {
	case n.Is(ignore):
	case v.IsUnknown() || n.IsLeaf() && v.HasUnknown():
		visit(n)
	case !n.IsLeaf():
		for i, part := range v.Elems() {
			if !part.Kind().IsScalar() {
				eachUnknown(n.Part(i), part, ignore, visit)
			}
		}
	}
}
