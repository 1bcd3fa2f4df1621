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
	name   string // the same for the same change
	apply  func(*values.Tree) *values.Tree
	scalar values.Path // if it only gives a scalar another value
}

// In its last rounds, a repair that may do so gives up all that is still refused.
const lastRounds = 5

// repair edits a configuration, as its errors suggest, until it is valid. Each round makes one
// edit for every error. If it fails, it returns the nearest that it came.
func (x *explorer) repair(t *values.Tree, g goal) (*values.Tree, bool) {
	errors := x.try(t)
	best, fewest := t, errors
	tried, attempts := map[string]bool{}, map[string]int{}
	for round := 0; len(errors) > 0 && round < g.rounds && !x.ruined(); round++ {
		if errors.worst() == crashed && round > 0 && x.spent >= x.budget {
			break // each round would cost a restart
		}
		edited, chosen, scalars := t, map[string]bool{}, make([]values.Path, len(errors))
		for i, c := range errors {
			f := fixer{explorer: x, goal: g, tree: t, reading: x.read(t, c)}
			place := f.at.String()
			if chosen["at "+place] && place != "" {
				continue
			}
			chosen["at "+place] = true
			attempts[place]++
			for e := range f.edits(attempts[place] > g.patience || !g.firm && round >= g.rounds-lastRounds) {
				if chosen[e.name] {
					break
				}
				if !tried[e.name] {
					tried[e.name], chosen[e.name], edited, scalars[i] = true, true, e.apply(edited), e.scalar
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
		for i, path := range scalars {
			if path != nil && after.has(errors[i]) && edited.Get(path) != nil {
				// This one was no use, though others were. What it brought about goes with it.
				after = slices.DeleteFunc(slices.Clone(after), func(c complaint) bool { return !errors.has(c) && slices.Equal(read(edited, c).at, path) })
				edited = edited.With(path, t.Get(path))
			}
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
		return reading{complaint: c, prose: c.lastWords, at: culprit, mentions: []values.Path{culprit}}
	}
	if c.class >= crashed {
		return reading{complaint: c}
	}
	return read(t, c)
}
