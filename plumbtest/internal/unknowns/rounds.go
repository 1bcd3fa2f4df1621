package unknowns

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/graph"
)

// maxRounds on one level keep up to ten sites of a resource apart. Further ones share their turns.
const maxRounds = 5

// rounds groups the sites into those that one plan makes unknown together. The first has all the
// arguments. In the others, each site is at some time unknown while any other of its resource and
// level is known, since a provider that meets one unknown often looks no further.
//
// For that, each site gets a set of rounds, none of which holds another site's set.
func rounds(sites []site) [][]site {
	levels := map[int][]site{}
	for _, s := range sites {
		levels[s.level] = append(levels[s.level], s)
	}
	all := [][]site{levels[0]}
	for _, level := range slices.Sorted(maps.Keys(levels)) {
		counts, widest := map[*graph.Node]int{}, 0
		for _, s := range levels[level] {
			counts[s.node]++
			widest = max(widest, counts[s.node])
		}
		if level == 0 && widest == 1 {
			continue
		}
		turns := antichain(widest)
		split := make([][]site, maxRounds)
		clear(counts)
		for _, s := range levels[level] {
			for round := range split {
				if turns[counts[s.node]%len(turns)]>>round&1 == 1 {
					split[round] = append(split[round], s)
				}
			}
			counts[s.node]++
		}
		all = append(all, split...)
	}
	return slices.DeleteFunc(all, func(round []site) bool { return len(round) == 0 })
}

// antichain returns n bit sets of which none holds another, on as few bits as can be (Sperner's
// theorem), or as many as maxRounds bits allow.
func antichain(n int) (sets []uint) {
	for width := 2; width <= maxRounds && len(sets) < n; width++ {
		sets = nil
		for set := range uint(1) << width {
			if bits.OnesCount(set) == width/2 {
				sets = append(sets, set)
			}
		}
	}
	return sets
}
