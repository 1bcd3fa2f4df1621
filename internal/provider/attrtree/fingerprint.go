package attrtree

import (
	"math/bits"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Fingerprint returns a hash of v as it is spelled, without the parts that have a trait in ignore.
// It is stored, so it must be the same in every process and release. Fields count by name and null
// ones not at all, so that it outlasts an edit of the model.
func (n *Node) Fingerprint(v value.Value, ignore Trait) uint64 {
	sum := Chain(0, v.Text())
	for i, part := range v.Elems() {
		node, place := n, uint64(0)
		if !n.IsLeaf() {
			node = n.Part(i)
		}
		switch {
		case node != n && node.Is(ignore) || !part.IsPresent():
			continue
		case v.Kind() == value.Object:
			place = Chain(0, node.Name)
		case v.Kind() == value.Map:
			place = Chain(0, v.Keys()[i])
		case v.Kind() == value.List && !n.Is(Unordered):
			place = uint64(i)
		}
		sum += Combine(place, node.Fingerprint(part, ignore))
	}
	return sum
}

// Chain extends a fingerprint by a text, with FNV-1a. Package hash/fnv would allocate for each.
func Chain(sum uint64, text string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	sum ^= offset
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * prime
	}
	return sum
}

// Combine scatters a pair of hashes, so that sums of different pairs differ.
func Combine(a, b uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	high, low := bits.Mul64((a+1)*odd^b, odd)
	high, low = bits.Mul64(high^low, odd)
	return high ^ low
}
