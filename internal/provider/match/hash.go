package match

import (
	"hash/maphash"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// No result depends on the seed: a hash only narrows the candidates, which are then compared.
var seed = maphash.MakeSeed()

// hashFilter says which nodes a hash leaves out. Values that match under it hash alike.
type hashFilter struct {
	ignore attrtree.Trait
	wild   map[*attrtree.Node]bool // the nodes at which some wanted element is unknown
	sets   bool                    // a dynamic value may hold a set, which a list matches in any order
}

// newHashFilter returns a hashFilter, with nothing wild yet, for the elements of these collections.
func newHashFilter(elem *attrtree.Node, ignore attrtree.Trait, collections ...[]value.Value) hashFilter {
	sets := elem.Holds(attrtree.Dynamic) && slices.ContainsFunc(collections, holdsSet)
	return hashFilter{ignore: ignore, wild: map[*attrtree.Node]bool{}, sets: sets}
}

func holdsSet(values []value.Value) bool {
	return slices.ContainsFunc(values, func(v value.Value) bool { return v.Kind() == value.Set || holdsSet(v.Elems()) })
}

func (l hashFilter) hash(n *attrtree.Node, v value.Value) uint64 {
	if n.Is(l.ignore) || !v.IsPresent() || l.wild[n] {
		return 0
	}
	return l.hashInside(n, v)
}

// hashInside looks at v even if n is wild.
func (l hashFilter) hashInside(n *attrtree.Node, v value.Value) uint64 {
	switch {
	case !v.IsPresent() || n.Is(attrtree.ZeroIsNull|attrtree.SDKZeroEqualsNull) && n.MeansNull(v) || n.Kind == value.Dynamic && v.HasUnknown():
		return 0
	case n.IsLeaf():
		return l.hashUntyped(n.Canonical(v))
	}
	if n.Is(attrtree.DropsNulls) {
		v = n.WithoutNullElements(v)
	}
	if n.HasFormsByKey() {
		v = n.UnderKeys(v)
	}
	sum := uint64(1)
	for i, part := range v.Elems() {
		sum += attrtree.Combine(position(n, v, i), l.hash(n.Part(i), part))
	}
	return sum
}

// position returns what a part of v must share with its counterpart in a value that matches.
func position(n *attrtree.Node, v value.Value, i int) uint64 {
	switch {
	case n.Kind == value.Map:
		return maphash.String(seed, CanonicalKey(n, v.Keys()[i]))
	case n.Is(attrtree.Unordered | attrtree.DropsNulls):
		return 0
	}
	return uint64(i)
}

func (l hashFilter) hashUntyped(v value.Value) uint64 {
	sum := maphash.String(seed, v.Text())
	for i, part := range v.Elems() {
		sum += attrtree.Combine(l.untypedPosition(v, i), l.hashUntyped(part))
	}
	return sum
}

func (l hashFilter) untypedPosition(v value.Value, i int) uint64 {
	switch {
	case v.Kind() == value.Map:
		return maphash.String(seed, v.Keys()[i])
	case l.sets:
		return 0
	}
	return uint64(i)
}

// CanonicalKey returns the form in which a key of the map n is compared.
func CanonicalKey(n *attrtree.Node, key string) string {
	if !n.MapKey.Is(attrtree.HasCanonicalForm) {
		return key
	}
	return n.MapKey.Canonical(value.NewString(key)).Text()
}
