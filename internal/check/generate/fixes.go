package generate

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// fixer proposes edits for one problem.
type fixer struct {
	*repair
	located
}

// edits yields the likeliest edits first. The wording of the problem decides which sort that is.
func (f fixer) edits(onlyRemove bool) iter.Seq[edit] {
	var order []func() []edit
	switch {
	case onlyRemove || phrases.AboutPresence.MatchString(f.text):
	case phrases.AboutConflict.MatchString(f.text) && len(f.conflicting()) > 1:
		order = append(order, f.keepOne, f.changeMentioned, f.addMentioned)
	case phrases.AboutAbsence.MatchString(f.text) || !f.tree.Sets(f.at):
		order = append(order, f.addElements, f.addMentioned, f.changeMentioned, f.changeSuspects, f.guessBlindly)
	case phrases.AboutCondition.MatchString(f.text) && len(f.conflicting()) > 1 && len(phrases.Choices(f.text)) == 0:
		order = append(order, f.changeMentioned, f.changeSuspects, f.addMentioned, f.keepOne, f.guessBlindly)
	default:
		order = append(order, f.addElements, f.changeSuspects, f.changeMentioned, f.addMentioned, f.keepOne, f.guessBlindly)
	}
	return func(yield func(edit) bool) {
		for _, propose := range append(order, f.abandon) {
			for _, e := range propose() {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// holdsAny reports whether one of some places is at or inside a path.
func holdsAny(path values.Path, places []values.Path) bool {
	return slices.ContainsFunc(places, path.Contains)
}

func (f fixer) mayRemove(path values.Path) bool {
	return f.tree.CanRemove(path) && !holdsAny(path, f.Goal.Fixed) && !holdsAny(path, f.Keep)
}

// set returns an edit for each candidate that a scalar could take.
func (f fixer) set(path values.Path, candidates ...[]cty.Value) []edit {
	fixed := func(path values.Path) bool { return holdsAny(path, f.Goal.Fixed) || f.isFixed(f.tree, path) }
	if fixed(path) {
		return nil
	}
	paths := []values.Path{path}
	if path.Equal(f.at) {
		paths = slices.DeleteFunc(append(paths, f.alike...), fixed)
	}
	var edits []edit
	shape, current := f.root.At(path), f.tree.Get(path)
	for _, v := range slices.Concat(candidates...) {
		fits := shape.Type == v.Type() || shape.Type == cty.DynamicPseudoType
		if fits && !f.isUnsafe(shape, v) && (current == nil || !current.Value().RawEquals(v)) {
			edits = append(edits, edit{paths: paths, to: values.From(shape, v)})
		}
	}
	return edits
}

// add returns an edit for each of some places that are not set.
func add(paths []values.Path) []edit {
	var edits []edit
	for _, path := range paths {
		edits = append(edits, edit{paths: []values.Path{path}})
	}
	return edits
}

// addMentioned sets each place that the text names, and then all of them.
func (f fixer) addMentioned() []edit {
	absent := slices.DeleteFunc(slices.Clone(f.mentions), f.tree.Sets)
	slices.SortFunc(absent, slices.Compare)
	if len(absent) > 1 {
		return append(add(absent), edit{paths: absent})
	}
	return add(absent)
}

// addElements is for "must have at least 3 elements".
func (f fixer) addElements() []edit {
	match := phrases.AboutCount.FindStringSubmatch(f.text)
	if match == nil {
		return nil
	}
	count, _ := strconv.Atoi(strings.NewReplacer("two", "2", "three", "3").Replace(strings.ToLower(match[1])))
	var edits []edit
	for _, path := range f.mentions {
		grown := f.tree
		for grown.Sets(path) && grown.Get(path).HasRoom() && grown.Get(path).Len() < count {
			grown, _ = f.AddElement(grown, path)
		}
		if grown != f.tree && !holdsAny(path, f.Goal.Fixed) {
			edits = append(edits, edit{paths: []values.Path{path}, to: grown.Get(path)})
		}
	}
	return edits
}

// changeSuspects takes values from the text, and then from each suspect's description and name.
func (f fixer) changeSuspects() []edit {
	var edits []edit
	for i, path := range f.suspects() {
		if i == 0 {
			f.noteChoices(path, f.text)
		}
		place := f.tree.Get(path)
		edits = append(edits, f.set(path, hints(f.text, place.Value()), hints(place.Field.Description+"\n\n"+place.Field.Name, place.Value()))...)
	}
	return edits
}

// changeMentioned is for rules such as "a may be set only when b is x".
func (f fixer) changeMentioned() []edit {
	var edits []edit
	for _, path := range f.mentions {
		wanted := holdsAny(path, f.Keep) || holdsAny(path, f.Prefer)
		if !f.root.At(path).IsScalar() || len(f.mentions) == 1 || path.Equal(f.at) && wanted {
			continue
		}
		choices := f.Choices(path)
		words := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.Contains(f.text, choice) })
		if len(choices) == 0 {
			words = slices.DeleteFunc(comparands(f.text), f.namesAPlace)
		}
		words = append(words, choices[:min(len(choices), 4)]...)
		edits = append(edits, f.set(path, Strings(words...), Numbers(numbersIn(f.text)...), fallbacks(cty.Bool))...)
	}
	return edits
}

func (f fixer) namesAPlace(word string) bool {
	return slices.ContainsFunc(f.mentions, func(path values.Path) bool { return path[len(path)-1] == word })
}

// guessBlindly is for an error that gives no hint. It adds each field near it, changes each scalar
// there, and at last gives the suspects values of every known format.
func (f fixer) guessBlindly() []edit {
	if f.Real {
		return nil
	}
	var edits []edit
	if place := f.tree.Get(f.at); place != nil && place.Size() <= MaxBlind {
		edits = add(Absent(f.tree, f.at))
		for _, path := range scalars(f.tree, f.at) {
			edits = append(edits, f.set(path, Strings(f.Choices(path)...), fallbacks(f.root.At(path).Type)[:2])...)
		}
	}
	for _, path := range f.suspects() {
		edits = append(edits, f.set(path, fallbacks(f.root.At(path).Type))...)
	}
	return edits
}

// keepOne removes all but one of the places that exclude each other. It ranks them alike for every
// problem, so that the edits of one round agree.
func (f fixer) keepOne() []edit {
	conflicting := f.conflicting()
	var units []values.Path
	for _, path := range conflicting {
		others := slices.DeleteFunc(slices.Clone(conflicting), path.Equal)
		if unit := f.removableAround(path); !holdsAny(unit, others) {
			path = unit
		}
		units = append(units, path)
	}
	rank := func(path values.Path) int {
		switch {
		case !f.mayRemove(path):
			return 0
		case holdsAny(path, f.Prefer):
			return 1
		}
		return 2
	}
	slices.SortFunc(units, func(a, b values.Path) int { return cmp.Or(rank(a)-rank(b), slices.Compare(a, b)) })
	removed := slices.DeleteFunc(units[min(len(units), 1):], func(path values.Path) bool { return !f.mayRemove(path) })
	if len(removed) == 0 {
		return nil
	}
	return []edit{{paths: removed, remove: true}}
}

// removableAround returns the smallest place at or around a path whose removal leaves no empty collection, or else the path.
func (f fixer) removableAround(path values.Path) values.Path {
	for around := path; len(around) > 0; around = around.Parent() {
		if parent := f.tree.Get(around.Parent()); f.mayRemove(around) && (!parent.IsCollection() || parent.Len() > 1) {
			return around
		}
	}
	return path
}

// abandon removes a place that the text names.
func (f fixer) abandon() []edit {
	var edits []edit
	for _, mention := range f.mentions {
		e := edit{remove: true, abandons: true}
		for _, path := range append([]values.Path{mention}, f.alike...) {
			if unit := f.removableAround(path); f.mayRemove(unit) {
				e.paths = append(e.paths, unit)
			}
		}
		if e.paths != nil {
			edits = append(edits, e)
		}
	}
	return edits
}
