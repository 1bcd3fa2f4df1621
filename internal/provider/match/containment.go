package match

import (
	"hash/maphash"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// ByTest makes as many pairs as there can be of elements that pass a test of their positions.
//
// The other element may have more than the wanted one, so no hash of a whole element finds it. But
// it must hold every leaf of the wanted one, apart from those under a node that skip selects. So only
// the elements that hold the wanted one's rarest leaf are tested.
func (p *Pairing) ByTest(skip func(*attrtree.Node) bool, passes func(want, have int) bool) *Pairing {
	wants, haves := p.Leftovers()
	s := solver{Pairing: p, matches: passes}
	if len(wants) == 0 || len(haves) == 0 || s.joinEnds(wants, haves) {
		return p
	}
	holders := table{}
	for _, j := range haves {
		eachLeaf(p.elem, p.have[j], 0, skip, func(leaf uint64) { holders.add(leaf, j) })
	}
	all := &candidates{haves: haves}
	s.solve(wants, func(i int) *candidates {
		fewest := all
		eachLeaf(p.elem, p.want[i], 0, skip, func(leaf uint64) {
			if c := holders[leaf]; c == nil || fewest != nil && len(c.haves) < len(fewest.haves) {
				fewest = c
			}
		})
		return fewest
	})
	return p
}

// eachLeaf visits a hash of each known string, number and bool in v, and of the fields and keys that lead to it.
func eachLeaf(n *attrtree.Node, v value.Value, trail uint64, skip func(*attrtree.Node) bool, visit func(uint64)) {
	switch {
	case !v.IsPresent() || skip(n) || n.MeansNull(v) || n.Kind == value.Dynamic:
	case n.IsLeaf():
		visit(attrtree.Combine(trail, maphash.String(seed, n.Canonical(v).Text())))
	default:
		for i, part := range n.UnderKeys(v).Elems() {
			step := uint64(0)
			if n.Kind == value.Object || n.Kind == value.Map {
				step = position(n, v, i)
			}
			eachLeaf(n.Part(i), part, attrtree.Combine(trail, step), skip, visit)
		}
	}
}
