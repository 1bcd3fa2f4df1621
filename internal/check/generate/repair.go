package generate

import (
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// Goal is what a repair must keep, and how long it may take.
type Goal struct {
	Keep     []values.Path // places that must stay set
	Prefer   []values.Path // places that are removed only if no value is found for them
	Fixed    []values.Path // places that must keep their values
	MaxEdits int           // how many edits to try for one place
}

// edit gives some places one value, or removes them. It is a way to end one problem.
type edit struct {
	paths    []values.Path
	to       *values.Tree // nil adds each place with a fresh value
	remove   bool
	abandons bool // no value was found for what it removes
}

func (e edit) String() string {
	if e.to == nil {
		return fmt.Sprint(e.paths, e.remove)
	}
	return fmt.Sprint(e.paths, e.to.Hash())
}

// apply makes an edit that was chosen for one configuration in a later one of the same round.
func (g *Generator) apply(e edit, chosenFor, t *values.Tree) *values.Tree {
	if e.abandons {
		g.abandoned = append(g.abandoned, e.paths...)
	}
	for _, path := range e.paths {
		switch {
		case e.remove:
			t = t.Without(path)
		case e.to == nil:
			t = g.Place(t, path)
		case t.Sets(path) || !chosenFor.Sets(path): // otherwise another edit has removed it
			t = g.Place(t, path).Set(path, e.to.Value())
		}
	}
	return t
}

// Abandoned reports whether a repair has removed a place, or one around it, for want of a valid value.
func (g *Generator) Abandoned(path values.Path) bool {
	return slices.ContainsFunc(g.abandoned, func(lost values.Path) bool { return lost.Contains(path) })
}

// A repair has spareRounds beyond Goal.MaxEdits, as one edit may bring on a problem elsewhere. In the
// last closingRounds it only removes what is still refused.
const spareRounds, closingRounds = 9, 5

// Repair edits a configuration, as its errors suggest, until it is valid. A trial is costly, so each
// round makes one edit for every problem. If it fails, it returns the nearest that it came.
func (g *Generator) Repair(t *values.Tree, goal Goal) (*values.Tree, bool) {
	problems := g.try(t)
	best, fewest := t, problems
	r := repair{Generator: g, Goal: goal, tried: map[string]bool{}, attempts: map[string]int{}}
	for round, rounds := 0, goal.MaxEdits+spareRounds; len(problems) > 0 && round < rounds; round++ {
		if g.Stop != nil && g.Stop(round, problems) {
			break
		}
		edits := r.choose(t, problems, round >= rounds-closingRounds)
		edited := t
		for _, e := range edits {
			edited = g.apply(e, t, edited)
		}
		if edited == t {
			break
		}
		t, problems = r.keepUseful(t, problems, edited, edits)
		if problems.Worst() < fewest.Worst() || problems.Worst() == fewest.Worst() && len(problems) <= len(fewest) {
			best, fewest = t, problems
		}
	}
	if len(problems) > 0 {
		return best, false
	}
	g.Learn(t)
	return t, true
}

// repair is the state of one call of Repair.
type repair struct {
	*Generator
	Goal
	tried    map[string]bool // edits
	attempts map[string]int  // by place
}

// choose returns, for each problem, the likeliest edit that has not been tried. It is the zero edit
// if there is none, or if the edit for an earlier problem serves this one too.
func (r *repair) choose(t *values.Tree, problems Problems, closing bool) []edit {
	edits := make([]edit, len(problems))
	places, chosen := map[string]bool{}, map[string]bool{}
	for i, p := range problems {
		f := fixer{r, locate(t, p)}
		place := f.at.String()
		if places[place] && place != "" {
			continue
		}
		places[place] = true
		r.attempts[place]++
		for e := range f.edits(closing || r.attempts[place] > r.MaxEdits) {
			name := e.String()
			if !r.tried[name] {
				edits[i], r.tried[name], chosen[name] = e, true, true
			}
			if chosen[name] {
				break
			}
		}
	}
	return edits
}

// keepUseful tries the edited configuration. It undoes the round if that ended no problem, and
// otherwise each new scalar whose own problem stays, so that bad guesses do not pile up.
func (r *repair) keepUseful(t *values.Tree, before Problems, edited *values.Tree, edits []edit) (*values.Tree, Problems) {
	after := r.try(edited)
	if !slices.ContainsFunc(before, func(p Problem) bool { return !after.Has(p) }) {
		return t, before
	}
	for i, e := range edits {
		if e.to == nil || !e.to.IsScalar() || !after.Has(before[i]) || !edited.Sets(e.paths[0]) {
			continue
		}
		causedByIt := func(p Problem) bool { return !before.Has(p) && locate(edited, p).at.Equal(e.paths[0]) }
		after = slices.DeleteFunc(slices.Clone(after), causedByIt)
		edited = edited.With(e.paths[0], t.Get(e.paths[0]))
	}
	return edited, after
}

// Fixes returns the configurations that one problem suggests, the likeliest first, without trying them.
// It is for an error that is costly to get, such as an API's answer to a create.
func (g *Generator) Fixes(t *values.Tree, p Problem, goal Goal) []*values.Tree {
	var fixes []*values.Tree
	for e := range (fixer{&repair{Generator: g, Goal: goal}, locate(t, p)}).edits(false) {
		if !e.abandons {
			fixes = append(fixes, g.apply(e, t, t))
		}
	}
	return fixes
}
