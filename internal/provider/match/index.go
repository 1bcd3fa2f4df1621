package match

import (
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// candidates are the elements that may match a wanted one. Wanted elements that are alike share them.
type candidates struct {
	haves    []int
	narrowed map[*attrtree.Node]table // the haves by what they hold at a wild node; made on demand

	firstFree int           // all before it are taken
	phase     int           // of the solver, when it last went through them
	layers    map[int][]int // those that this phase has yet to try, by layer
}

type table map[uint64]*candidates

func (t table) add(hash uint64, have int) {
	c := t[hash]
	if c == nil {
		c = &candidates{}
		t[hash] = c
	}
	if last := len(c.haves) - 1; last < 0 || c.haves[last] != have {
		c.haves = append(c.haves, have)
	}
}

// index finds the candidates of wanted elements. An unknown matches anything, so no one hash serves
// them all. The index first hashes what every wanted element knows, and then narrows the result by
// each further value that this one knows.
type index struct {
	hashFilter
	elem   *attrtree.Node
	have   []value.Value
	coarse table
}

func newIndex(l hashFilter, elem *attrtree.Node, have []value.Value, free []int) *index {
	x := &index{l, elem, have, make(table, len(free))}
	for _, j := range free {
		x.coarse.add(l.hash(elem, have[j]), j)
	}
	return x
}

// candidatesOf returns the lookup for these wanted elements, which gives nil for one that nothing matches.
func (x *index) candidatesOf(want []value.Value) func(int) *candidates {
	return func(i int) *candidates {
		c := x.coarse[x.hash(x.elem, want[i])]
		if c == nil || len(c.haves) == 1 || len(x.wild) == 0 {
			return c
		}
		x.eachKnownPart(x.elem, want[i], 0, func(at *attrtree.Node, partHash uint64) {
			if c == nil || len(c.haves) == 1 {
				return
			}
			// Staying put when nothing is ruled out saves making the same tables again.
			if fewer := x.narrowing(c, at)[partHash]; fewer == nil || len(fewer.haves) < len(c.haves) {
				c = fewer
			}
		})
		return c
	}
}

func (x *index) narrowing(c *candidates, at *attrtree.Node) table {
	t, made := c.narrowed[at]
	if made {
		return t
	}
	t = table{}
	for _, j := range c.haves {
		x.eachValueAt(at, x.elem, x.have[j], 0, func(v value.Value, trail uint64) {
			x.knownPartsOf(at, v, trail, func(_ *attrtree.Node, partHash uint64) { t.add(partHash, j) })
		})
	}
	if c.narrowed == nil {
		c.narrowed = map[*attrtree.Node]table{}
	}
	c.narrowed[at] = t
	return t
}

// eachKnownPart visits each known value at a wild node, hashed with the trail of positions that leads to it.
// Whatever matches v gives the same hash at that node.
func (x *index) eachKnownPart(n *attrtree.Node, v value.Value, trail uint64, visit func(at *attrtree.Node, partHash uint64)) {
	if n.Is(x.ignore) {
		return
	}
	if x.wild[n] {
		x.knownPartsOf(n, v, trail, visit)
	}
	if !n.IsLeaf() {
		for i, part := range n.UnderKeys(v).Elems() {
			if !n.Is(attrtree.DropsNulls) || !part.IsNull() {
				x.eachKnownPart(n.Part(i), part, attrtree.Combine(trail, position(n, v, i)), visit)
			}
		}
	}
}

// knownPartsOf visits the hashes of the known parts in one value of a wild node. Any part of a dynamic value can be unknown, so each gives its own.
func (x *index) knownPartsOf(n *attrtree.Node, v value.Value, trail uint64, visit func(at *attrtree.Node, partHash uint64)) {
	switch {
	case n.Kind == value.Dynamic && !n.Is(attrtree.HasCanonicalForm) && v.Len() > 0:
		for i, part := range v.Elems() {
			x.knownPartsOf(n, part, attrtree.Combine(trail, x.untypedPosition(v, i)), visit)
		}
	case !v.IsUnknown() && (!n.IsLeaf() || !v.HasUnknown()):
		visit(n, attrtree.Combine(trail, x.hashInside(n, v)))
	}
}

func (x *index) eachValueAt(target, n *attrtree.Node, v value.Value, trail uint64, visit func(v value.Value, trail uint64)) {
	if n == target {
		visit(v, trail)
		return
	}
	towards := target
	for towards.Parent != n {
		towards = towards.Parent
	}
	for i, part := range n.UnderKeys(v).Elems() {
		if n.Part(i) == towards {
			x.eachValueAt(target, towards, part, attrtree.Combine(trail, position(n, v, i)), visit)
		}
	}
}
