package diff

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

func compareMaps(p pair, compare func(pair) *Change) *Change {
	c := p.container(mapping)
	for _, key := range p.keys() {
		c.add(Quote(key), compare(p.member(key)))
	}
	return c
}

func compareByIndex(p pair, compare func(pair) *Change) *Change {
	c := p.container(list)
	for i := range max(p.before.Len(), p.after.Len()) {
		c.add("", compare(p.element(i, i)))
	}
	return c
}

// compareLists shows insertions and removals, unless the elements seem to have changed in place.
// Two objects at the same spot are compared with each other.
func compareLists(p pair, compare func(pair) *Change, isObject func(*tree.Node) bool) *Change {
	n, m := p.before.Len(), p.after.Len()
	if n == 0 || m == 0 || p.before == p.after || n == 1 && m == 1 {
		return compareByIndex(p, compare)
	}
	before, after := numberElements(p)
	if n == m && !isReordering(before, after) {
		return compareByIndex(p, compare)
	}
	c := p.container(list)
	align(before, after,
		func(i, j int) bool { return isObject(p.before.At(i)) && isObject(p.after.At(j)) },
		func(i, j int) { c.add("", compare(p.element(i, j))) })
	return c
}

// isReordering reports whether the elements differ, and yet all the old ones remain.
func isReordering(before, after []int) bool {
	remains := make([]bool, len(before)+len(after))
	for _, number := range after {
		remains[number] = true
	}
	return !slices.Equal(before, after) && !slices.ContainsFunc(before, func(number int) bool { return !remains[number] })
}

func compareSets(p pair, compare func(pair) *Change) *Change {
	c := p.container(set)
	before, after := numberElements(p)
	unpaired := map[int][]int{}
	for j, number := range after {
		if p.after.At(j).Kind != tree.Unknown {
			unpaired[number] = append(unpaired[number], j)
		}
	}
	paired := make([]bool, len(after))
	for i, number := range before {
		j := -1
		if equals := unpaired[number]; len(equals) > 0 {
			j, unpaired[number] = equals[0], equals[1:]
			paired[j] = true
		}
		c.add("", compare(p.element(i, j)))
	}
	for j := range after {
		if !paired[j] {
			c.add("", compare(p.element(-1, j)))
		}
	}
	return c
}

// numberElements gives equal elements of two arrays equal numbers.
func numberElements(p pair) (before, after []int) {
	numbers := numbering{}
	var text []byte
	number := func(array *tree.Node) []int {
		list := make([]int, array.Len())
		for i := range list {
			text = array.Items[i].AppendJSON(text[:0])
			list[i] = numbers.of(string(text))
		}
		return list
	}
	return number(p.before), number(p.after)
}

type numbering map[string]int

func (n numbering) of(text string) int {
	number, ok := n[text]
	if !ok {
		number = len(n)
		n[text] = number
	}
	return number
}
