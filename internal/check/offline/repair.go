package offline

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// goal is what a repair should keep.
type goal struct {
	wanted   map[string]bool // places, and those around them
	firm     bool            // without it, a wanted place may be given up
	fixed    []values.Path   // places whose values must stay
	patience int             // how many edits to try for one place
	rounds   int
}

func wanting(paths ...values.Path) map[string]bool {
	wanted := map[string]bool{}
	for _, path := range paths {
		for n := len(path); n > 0 && !wanted[path[:n].String()]; n-- {
			wanted[path[:n].String()] = true
		}
	}
	return wanted
}

// edit is a change that may silence a complaint.
type edit struct {
	name  string // the same for the same change
	apply func(*values.Tree) *values.Tree
}

// repair edits a configuration, as its errors suggest, until it is valid. Each round makes one
// edit for every error. If it fails, it returns the nearest that it came.
func (x *explorer) repair(t *values.Tree, g goal) (*values.Tree, bool) {
	errors := x.try(t)
	best, fewest := t, errors
	tried, attempts := map[string]bool{}, map[string]int{}
	for round := 0; len(errors) > 0 && round < g.rounds && x.halt == 0; round++ {
		edited, chosen := t, map[string]bool{}
		for _, c := range errors {
			f := fixer{explorer: x, goal: g, tree: t, reading: x.read(t, c)}
			place := f.at.String()
			if chosen["at "+place] && place != "" {
				continue
			}
			chosen["at "+place] = true
			attempts[place]++
			for e := range f.edits(attempts[place] > g.patience) {
				if chosen[e.name] {
					break
				}
				if !tried[e.name] {
					tried[e.name], chosen[e.name], edited = true, true, e.apply(edited)
					break
				}
			}
		}
		if edited == t {
			break
		}
		after := x.try(edited)
		if !slices.ContainsFunc(errors, func(c complaint) bool { return !after.has(c) }) {
			continue // no use, so it is undone
		}
		if t, errors = edited, after; errors.worst() < fewest.worst() || errors.worst() == fewest.worst() && len(errors) <= len(fewest) {
			best, fewest = t, errors
		}
	}
	if len(errors) > 0 {
		return best, false
	}
	x.learn(t)
	return t, true
}

// read is the function read, with what the explorer knows of crashes and conversion errors.
func (x *explorer) read(t *values.Tree, c complaint) reading {
	if culprit := x.culprit(t, c); culprit != nil {
		return reading{complaint: c, at: culprit, mentions: []values.Path{culprit}}
	}
	if c.class >= crashed {
		return reading{complaint: c}
	}
	return read(t, c)
}
