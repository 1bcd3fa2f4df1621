// Package dag orders and runs work whose parts need one another.
package dag

import (
	"context"
	"slices"
	"sync"
)

// Graph lists, for each part, the parts that it needs. A part is its index.
type Graph [][]int

// Add makes a new part.
func (g *Graph) Add(needs ...int) int {
	*g = append(*g, needs)
	return len(*g) - 1
}

// Need makes part wait for another.
func (g Graph) Need(part, needed int) { g[part] = append(g[part], needed) }

// Walk visits each part once all that it needs have succeeded, with up to workers at a time.
// It starts nothing more once ctx has ended. Parts in a cycle are never visited.
func (g Graph) Walk(ctx context.Context, workers int, visit func(part int) (succeeded bool)) {
	waiting := make([]int, len(g))
	neededBy := make([][]int, len(g))
	var ready []int
	for part, needs := range g {
		waiting[part] = len(needs)
		for _, needed := range needs {
			neededBy[needed] = append(neededBy[needed], part)
		}
		if len(needs) == 0 {
			ready = append(ready, part)
		}
	}
	// The caller works too, and another worker starts only for a part that would otherwise wait.
	var mu sync.Mutex
	var others sync.WaitGroup
	working := 1
	var work func()
	work = func() {
		mu.Lock()
		defer mu.Unlock()
		for len(ready) > 0 && ctx.Err() == nil {
			part := ready[0]
			if ready = ready[1:]; len(ready) > 0 && working < workers {
				working++
				others.Go(work)
			}
			mu.Unlock()
			succeeded := visit(part)
			mu.Lock()
			if !succeeded {
				continue
			}
			for _, next := range neededBy[part] {
				if waiting[next]--; waiting[next] == 0 {
					ready = append(ready, next)
				}
			}
		}
		working--
	}
	work()
	others.Wait()
}

// Components returns the strongly connected components, each after those that it needs. One with
// more than one part is a cycle. This is Tarjan's algorithm.
func (g Graph) Components() [][]int {
	const done = -1
	number, lowest := make([]int, len(g)), make([]int, len(g))
	var components [][]int
	var open []int
	count := 0
	var search func(part int)
	search = func(part int) {
		count++
		number[part], lowest[part] = count, count
		start := len(open)
		open = append(open, part)
		for _, needed := range g[part] {
			if number[needed] == 0 {
				search(needed)
			}
			if number[needed] != done {
				lowest[part] = min(lowest[part], lowest[needed])
			}
		}
		if lowest[part] == number[part] {
			component := slices.Clone(open[start:])
			open = open[:start]
			for _, member := range component {
				number[member] = done
			}
			components = append(components, component)
		}
	}
	for part := range g {
		if number[part] == 0 {
			search(part)
		}
	}
	return components
}

// Cycles returns the components that have more than one part.
func (g Graph) Cycles() [][]int {
	return slices.DeleteFunc(g.Components(), func(component []int) bool { return len(component) == 1 })
}

// Loop returns a shortest way from start back to itself within a cycle's component. start comes first, and only once.
func (g Graph) Loop(start int, component []int) []int {
	const unseen = -1
	cameFrom := make(map[int]int, len(component))
	for _, part := range component {
		cameFrom[part] = unseen
	}
	for queue := []int{start}; len(queue) > 0 && cameFrom[start] == unseen; queue = queue[1:] {
		for _, needed := range g[queue[0]] {
			if from, inside := cameFrom[needed]; inside && from == unseen {
				cameFrom[needed] = queue[0]
				queue = append(queue, needed)
			}
		}
	}
	var loop []int
	for part := cameFrom[start]; part != start; part = cameFrom[part] {
		loop = append(loop, part)
	}
	loop = append(loop, start)
	slices.Reverse(loop)
	return loop
}
