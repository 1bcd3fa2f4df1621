package contract

import "github.com/zclconf/go-cty/cty"

// matcher decides whether two unordered collections answer to each other.
type matcher struct {
	// trace outlines a wanted element: the places in which its matches usually agree with it.
	trace   func(*outline, cty.Value)
	matches func(want, got cty.Value) bool
	// lastResort, if set, is a slower test for the pairs that fail matches.
	lastResort func(want, got cty.Value) bool
}

// cover reports whether every element on each side matches some element on the other. If not, it
// returns one that has no match, and cty.NilVal for the other side.
func (m matcher) cover(want, got []cty.Value) (lost, stray cty.Value, ok bool) {
	wantMatched, gotMatched := make([]bool, len(want)), make([]bool, len(got))
	for _, f := range families(want, m.trace) {
		wantByKey, gotByKey := f.table(want, nil), map[string][]int{}
		for i, element := range got {
			if key, ok := f.key(element, nil); ok && wantByKey[key] != nil {
				gotByKey[key] = append(gotByKey[key], i)
			}
		}
		for key, gotten := range gotByKey {
			test := func(w, g int) bool { return m.matches(want[w], got[g]) }
			search(wantByKey[key], gotten, wantMatched, gotMatched, test, false)
			search(gotten, wantByKey[key], gotMatched, wantMatched, flip(test), false)
		}
	}
	// The outlines only save time: what they left unmatched is tried against everything.
	test := func(w, g int) bool {
		return m.matches(want[w], got[g]) || m.lastResort != nil && m.lastResort(want[w], got[g])
	}
	if i := search(positions(want), positions(got), wantMatched, gotMatched, test, true); i >= 0 {
		return want[i], cty.NilVal, false
	}
	if i := search(positions(got), positions(want), gotMatched, wantMatched, flip(test), true); i >= 0 {
		return cty.NilVal, got[i], false
	}
	return cty.NilVal, cty.NilVal, true
}

// search finds a match among the others for each unmatched one of these. If final, it returns the
// first that has none; otherwise, or if all have one, it returns -1.
func search(these, others []int, matched, othersMatched []bool, test func(this, other int) bool, final bool) int {
	next := 0 // both sides tend to be in the same order, so go on from the last match
	for _, this := range these {
		for tries := 0; !matched[this] && tries < len(others); tries++ {
			other := others[next]
			next = (next + 1) % len(others)
			if test(this, other) {
				matched[this], othersMatched[other] = true, true
			}
		}
		if final && !matched[this] {
			return this
		}
	}
	return -1
}

func flip(test func(a, b int) bool) func(b, a int) bool {
	return func(b, a int) bool { return test(a, b) }
}

func positions(elements []cty.Value) []int {
	all := make([]int, len(elements))
	for i := range all {
		all[i] = i
	}
	return all
}
