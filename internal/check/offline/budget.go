package offline

import (
	"cmp"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// The budget is counted in validations of a small configuration, and not in time, so that a result
// does not depend on the machine. One pass over the places may go beyond it, up to the ceiling.
const (
	runBudget               = 60_000
	leastBudget, mostBudget = 150, 8_000
	// SDKv2's validators see one value each, so trying many values at once hides little.
	leastLegacyBudget = 20
	ceiling           = 10_000
	// How many validations past its budget a subject may spend on halving what it cannot repair.
	overdraft   = 80
	restartCost = 10

	// A schema with more places than this is taken to repeat itself.
	hugeSchema = 600
	// How many places are set at once.
	chunkSize, legacyChunkSize = 120, 1200
)

func (x *explorer) setBudget() {
	least := leastBudget
	if x.legacy {
		least = leastLegacyBudget
	}
	x.budget = min(max(runBudget/len(x.job.Subjects), least), mostBudget)
}

// cost estimates a validation. SDKv2 takes far less than the framework for each value that is set.
func (x *explorer) cost(t *values.Tree) int {
	if x.legacy {
		return 1 + len(x.places)/300 + t.Size()/30
	}
	return 1 + len(x.places)/100 + t.Size()/12 + setWork(t)/100
}

// setWork counts what the framework does for an element of a set: it copies all of it for each field.
func setWork(t *values.Tree) int {
	work := 0
	for _, part := range t.Parts() {
		if work += setWork(part); t.Type.IsSetType() && part.Object != nil {
			work += len(part.Object.Fields) * len(part.Object.Fields)
		}
	}
	return work
}

// exhausted reports whether to stop, and records that something was left untried.
func (x *explorer) exhausted() bool {
	x.cut = x.cut || x.spent >= x.budget || x.halt != 0
	return x.cut
}

// ruined is exhausted for the first pass.
func (x *explorer) ruined() bool {
	return (x.spent >= x.budget+ceiling || x.halt != 0) && x.exhausted()
}

// chunks divides places, which are in the order of a walk, between rather than within subtrees.
func (x *explorer) chunks(paths []values.Path) [][]values.Path {
	size := chunkSize
	if x.legacy {
		size = legacyChunkSize
	}
	var chunks [][]values.Path
	var divide func(paths []values.Path, depth int)
	divide = func(paths []values.Path, depth int) {
		object := paths[len(paths)-1].Parent()
		flat := !slices.ContainsFunc(paths, func(path values.Path) bool { return !path.Contains(object) && !slices.Equal(path.Parent(), object) })
		if last := len(chunks) - 1; last >= 0 && len(chunks[last])+len(paths) <= size {
			chunks[last] = slices.Concat(chunks[last], paths)
			return
		} else if len(paths) <= size || flat {
			chunks = append(chunks, paths)
			return
		}
		for len(paths) > 0 {
			subtree, end := paths[0][:min(depth+1, len(paths[0]))], 1
			for len(subtree) > depth && end < len(paths) && subtree.Contains(paths[end]) {
				end++
			}
			divide(paths[:end], depth+1)
			paths = paths[end:]
		}
	}
	if len(paths) > 0 {
		divide(paths, 0)
	}
	return chunks
}

// foldRepeats sets aside the places of a huge schema whose name and parent's name a shallower
// place has too. Such schemas unroll a recursive type, or use one block in hundreds of places.
func (x *explorer) foldRepeats() (first, repeated []values.Path) {
	if len(x.places) <= hugeSchema {
		return x.places, nil
	}
	byDepth := slices.Clone(x.places)
	slices.SortStableFunc(byDepth, func(a, b values.Path) int { return cmp.Compare(len(a), len(b)) })
	seen := map[[4]string]bool{}
	for _, path := range byDepth {
		var ending [4]string
		copy(ending[:], path[max(len(path)-3, 0):])
		if seen[ending] {
			repeated = append(repeated, path)
		} else {
			seen[ending], first = true, append(first, path)
		}
	}
	slices.SortFunc(first, slices.Compare)
	slices.SortFunc(repeated, slices.Compare)
	return first, repeated
}
