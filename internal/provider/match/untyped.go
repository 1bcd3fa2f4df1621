package match

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// matchesUntyped compares dynamic values by content: an API answers in JSON, which has no sets or tuples.
func matchesUntyped(want, have value.Value) bool {
	switch {
	case want.IsUnknown():
		return true
	case isSequence(want) && isSequence(have) && (want.Kind() == value.Set || have.Kind() == value.Set):
		return want.Len() == have.Len() && isUntypedPermutation(want, have)
	}
	return want.Kind() == have.Kind() && want.Text() == have.Text() &&
		slices.Equal(want.Keys(), have.Keys()) && slices.EqualFunc(want.Elems(), have.Elems(), matchesUntyped)
}

func isSequence(v value.Value) bool { return v.Kind() == value.List || v.Kind() == value.Set }

func isUntypedPermutation(want, have value.Value) bool {
	p := PairingOf(nil, want.Elems(), have.Elems())
	s := solver{Pairing: p, matches: func(i, j int) bool { return matchesUntyped(p.want[i], p.have[j]) }}
	wants, haves := p.Leftovers()
	if s.joinEnds(wants, haves) || len(wants) == 1 {
		return p.IsComplete()
	}
	l := hashFilter{sets: holdsSet(p.want) || holdsSet(p.have)}
	all, byHash := &candidates{haves: haves}, table{}
	for _, j := range haves {
		byHash.add(l.hashUntyped(p.have[j]), j)
	}
	s.solve(wants, func(i int) *candidates {
		if p.want[i].HasUnknown() {
			return all
		}
		return byHash[l.hashUntyped(p.want[i])]
	})
	return p.IsComplete()
}
