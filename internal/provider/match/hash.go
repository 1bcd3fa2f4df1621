package match

import (
	"hash/maphash"
	"math/bits"

	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// No result depends on the seed: a hash only narrows the candidates, which are then compared.
var seed = maphash.MakeSeed()

// lens says which nodes a hash leaves out. Values that match under it hash alike.
type lens struct {
	ignore schema.Trait
	wild   map[*schema.Node]bool // the nodes at which some wanted element is unknown
}

func (l lens) hash(n *schema.Node, v value.Value) uint64 {
	if n.Is(l.ignore) || !v.IsPresent() || l.wild[n] {
		return 0
	}
	return l.hashInside(n, v)
}

// hashInside looks at v even if n is wild.
func (l lens) hashInside(n *schema.Node, v value.Value) uint64 {
	switch {
	case !v.IsPresent() || n.Is(schema.ZeroIsNull) && v.IsBlank() || n.Kind == value.Dynamic && v.HasUnknown():
		return 0
	case n.IsLeaf():
		return hashUntyped(n.Canonical(v))
	}
	sum := uint64(1)
	for i, part := range v.Elems() {
		sum += mix(position(n, v, i), l.hash(n.Part(i), part))
	}
	return sum
}

// position returns what a part of v must share with its counterpart in a value that matches.
func position(n *schema.Node, v value.Value, i int) uint64 {
	switch {
	case n.Kind == value.Map:
		return maphash.String(seed, CanonicalKey(n, v.Keys()[i]))
	case n.Is(schema.Unordered):
		return 0
	}
	return uint64(i)
}

// hashUntyped leaves out the order of sequences, since either side of a comparison may be a set.
func hashUntyped(v value.Value) uint64 {
	sum := maphash.String(seed, v.Text())
	for i, part := range v.Elems() {
		var position uint64
		if v.Kind() == value.Map {
			position = maphash.String(seed, v.Keys()[i])
		}
		sum += mix(position, hashUntyped(part))
	}
	return sum
}

// mix scatters a pair, so that sums of different pairs differ.
func mix(a, b uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	high, low := bits.Mul64((a+1)*odd^b, odd)
	high, low = bits.Mul64(high^low, odd)
	return high ^ low
}

// CanonicalKey returns the form in which a key of the map n is compared.
func CanonicalKey(n *schema.Node, key string) string {
	if !n.MapKey.Is(schema.Respelled) {
		return key
	}
	return n.MapKey.Canonical(value.NewString(key)).Text()
}
