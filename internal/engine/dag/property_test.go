package dag_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/dag"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

const far = 1000

// draw returns a graph in which no part needs itself, and the fewest edges, one at least, between any two parts.
func draw(t *rapid.T) (g dag.Graph, distance [][]int) {
	size := rapid.IntRange(1, 9).Draw(t, "size")
	for part := range size {
		needs := rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3).Draw(t, "needs")
		g.Add(slices.DeleteFunc(needs, func(needed int) bool { return needed == part })...)
		distance = append(distance, slices.Repeat([]int{far}, size))
		for _, needed := range g[part] {
			distance[part][needed] = 1
		}
	}
	for via := range size {
		for from := range size {
			for to := range size {
				distance[from][to] = min(distance[from][to], distance[from][via]+distance[via][to])
			}
		}
	}
	return g, distance
}

func TestComponentsAreMutuallyReachableAndOrdered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, distance := draw(t)
		position := map[int]int{}
		for i, component := range g.Components() {
			for _, part := range component {
				position[part] = i
			}
		}
		if len(position) != len(g) || len(slices.Concat(g.Components()...)) != len(g) {
			t.Fatalf("%v is no partition", g.Components())
		}
		for a := range g {
			for b := range g {
				together := a == b || distance[a][b] < far && distance[b][a] < far
				if together != (position[a] == position[b]) || distance[a][b] < far && position[b] > position[a] {
					t.Fatalf("%d and %d are misplaced in %v", a, b, g.Components())
				}
			}
		}
	})
}

func TestLoopIsAShortestWayRound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, distance := draw(t)
		for _, cycle := range g.Cycles() {
			for _, start := range cycle {
				loop := g.Loop(start, cycle)
				for i, part := range loop {
					if loop[0] != start || len(loop) != distance[start][start] || !slices.Contains(g[part], loop[(i+1)%len(loop)]) {
						t.Fatalf("from %d: %v", start, loop)
					}
				}
			}
		}
	})
}

func TestWalkVisitsOnceWhatCanBeVisited(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, distance := draw(t)
		failing := rapid.IntRange(0, len(g)).Draw(t, "failing")
		var mu sync.Mutex
		var order []int
		g.Walk(context.Background(), rapid.IntRange(1, 4).Draw(t, "workers"), func(part int) bool {
			mu.Lock()
			defer mu.Unlock()
			order = append(order, part)
			return part != failing
		})
		visits := 0
		for part := range g {
			blocked := false
			for other := range g {
				blocked = blocked || distance[part][other] < far && (other == failing || distance[other][other] < far)
			}
			at := slices.Index(order, part)
			if blocked != (at < 0) || !blocked && slices.ContainsFunc(g[part], func(needed int) bool { return slices.Index(order, needed) > at }) {
				t.Fatalf("%d is misplaced in %v", part, order)
			}
			if !blocked {
				visits++
			}
		}
		if len(order) != visits {
			t.Fatalf("%v has a repeat", order)
		}
	})
}
