package compare

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// mostPairedByLikeness bounds the search for the nearest element, which compares each with every other.
const mostPairedByLikeness = 100

// pair reorders right, which is as long as left, so that each element stands by the one that it is most like.
func (c Comparison) pair(path cty.Path, left, right []cty.Value) []cty.Value {
	paired, right := c.pairEqual(path, left, right)
	for tolerance := 1; len(right) > 0; tolerance *= 2 {
		many := len(right) > mostPairedByLikeness
		right = pairBy(paired, left, right, func(a, b cty.Value) bool {
			return many || len(c.at(path.IndexInt(0), a, b)) <= tolerance
		})
	}
	return paired
}

// pairEqual returns the equal element of right for each of left, or cty.NilVal, and the rest of right.
// Elements that print alike are paired in linear time.
func (c Comparison) pairEqual(path cty.Path, left, right []cty.Value) (paired, rest []cty.Value) {
	equal := func(a, b cty.Value) bool { return len(c.at(path.IndexInt(0), a, b)) == 0 }
	text := func(v cty.Value) string {
		v, _ = v.UnmarkDeep()
		return strings.ToLower(ctyvalue.Printer{OmitNullAttrs: true}.Print(v))
	}
	waiting := map[string][]int{}
	for i, element := range left {
		waiting[text(element)] = append(waiting[text(element)], i)
	}
	paired = make([]cty.Value, len(left))
	for _, element := range right {
		key := text(element)
		if alike := waiting[key]; len(alike) > 0 && equal(left[alike[0]], element) {
			paired[alike[0]], waiting[key] = element, alike[1:]
		} else {
			rest = append(rest, element)
		}
	}
	return paired, pairBy(paired, left, rest, equal)
}

// pairBy fills the gaps in paired with elements of rest that fit, and returns the others.
func pairBy(paired, left, rest []cty.Value, fits func(a, b cty.Value) bool) []cty.Value {
	for i, element := range left {
		if paired[i].Type() != cty.NilType {
			continue
		}
		if j := slices.IndexFunc(rest, func(other cty.Value) bool { return fits(element, other) }); j >= 0 {
			paired[i] = rest[j]
			rest = slices.Delete(rest, j, j+1)
		}
	}
	return rest
}
