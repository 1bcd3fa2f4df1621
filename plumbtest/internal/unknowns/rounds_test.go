package unknowns

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestRoundsKeepEveryPairApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sites []site
		for _, resource := range []*graph.Node{{Module: &config.Module{}, Name: "a"}, {Module: &config.Module{}, Name: "b"}} {
			for level := -1; level <= 1; level++ {
				for range rapid.IntRange(0, 10).Draw(t, "sites") {
					sites = append(sites, site{node: resource, level: level, path: cty.IndexIntPath(len(sites))})
				}
			}
		}
		all := rounds(sites)
		if len(all) > 1+3*maxRounds {
			t.Fatalf("%d rounds", len(all))
		}
		has := func(round []site, s site) bool {
			return slices.ContainsFunc(round, func(other site) bool { return other.path.Equals(s.path) })
		}
		for i, unknown := range sites {
			for j, known := range sites {
				if known.node == unknown.node && known.level == unknown.level &&
					!slices.ContainsFunc(all, func(round []site) bool { return has(round, unknown) && (i == j || !has(round, known)) }) {
					t.Fatalf("%s is never unknown while %s is known", unknown, known)
				}
			}
		}
		for _, round := range all {
			if slices.ContainsFunc(round, func(s site) bool { return s.level != round[0].level }) {
				t.Fatalf("one site may hide another in %v", round)
			}
		}
	})
}
