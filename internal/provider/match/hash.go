package match

import (
	"hash/maphash"

	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// No result depends on the seed: a hash only narrows the candidates, which are then compared.
var seed = maphash.MakeSeed()

// lens says which nodes a hash leaves out. Values that match under it hash alike.
type lens struct {
	ignore schema.Trait
	wild   map[*schema.Node]int // nodes at which a wanted element is unknown, numbered
}

func (l lens) hash(n *schema.Node, v value.Value) uint64 {
	if _, wild := l.wild[n]; wild || n.Is(l.ignore) || !v.IsPresent() || n.Is(schema.ZeroIsNull) && v.IsBlank() {
		return 0
	}
	if n.IsLeaf() {
		if v.HasUnknown() {
			return 0
		}
		return hashUntyped(n.Canonical(v))
	}
	sum := uint64(1)
	for i, part := range v.Elems() {
		position := uint64(i)
		switch {
		case n.Kind == value.Map:
			position = maphash.String(seed, CanonicalKey(n, v.Keys()[i]))
		case n.Is(schema.Unordered):
			position = 0
		}
		sum += mix(position, l.hash(n.Part(i), part))
	}
	return sum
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

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// CanonicalKey returns the form in which a key of the map n is compared.
func CanonicalKey(n *schema.Node, key string) string {
	if !n.MapKey.Is(schema.Respelled) {
		return key
	}
	return n.MapKey.Canonical(value.NewString(key)).Text()
}
