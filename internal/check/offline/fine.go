package offline

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// setting is a value of one place on which a rule for other places may depend, such as mode = "tls".
type setting struct {
	path  values.Path
	value cty.Value
	rank  int // the lower are tried first
}

// A setting that nothing lists as a choice has at least this rank.
const guessRank = 24

// probeFinely finds what trying many places at once can hide: a validator that returns at the first
// unknown, and rules that depend on other values. The stages that find the most come first.
func (x *explorer) probeFinely() {
	probeAll := func(controls []*values.Tree, kinds mutationKind) {
		for _, control := range controls {
			x.probeEach(control, control.Below(nil), kinds)
		}
	}
	probeAll(x.controls, toUnknown)
	for _, path := range x.places {
		x.probeAlone(path)
	}
	var settings []setting
	var varied []*values.Tree
	for _, set := range x.settings() {
		if found := x.probeBeside(set); found != nil {
			settings, varied = append(settings, set), append(varied, found...)
		}
	}
	for _, path := range x.places {
		x.probeSecondElement(path)
	}
	probeAll(slices.Concat(x.controls, varied), structural)
	probeAll(x.controls, everything)
	for i, set := range settings {
		for _, path := range x.places {
			if set.path.Parent().Contains(path) && !path.Contains(set.path) {
				x.probeAlone(path, set)
			}
		}
		for _, earlier := range settings[:i] {
			if set.rank < guessRank && !earlier.path.Equal(set.path) {
				x.probeBeside(earlier, set)
			}
		}
	}
	probeAll(varied, toZero|toCommonEdge)
}

// settings returns the first value of every place before the second of any, so that a long list of
// choices does not use up the budget. Bools, listed choices and accepted values come before guesses.
func (x *explorer) settings() []setting {
	var all []setting
	for _, path := range x.places {
		ty := x.root.At(path).Type
		if !ty.IsPrimitiveType() || x.isOverBudget(0) {
			continue
		}
		if full := x.fullestWith(path); full != nil {
			x.AskChoices(full, path)
		}
		listed := append(generate.Strings(x.Choices(path)...), cty.True, cty.False)
		if known := x.Known[x.root.Pattern(path)]; len(known) > 1 {
			listed = append(listed, known...)
		}
		var seen []cty.Value
		for i, v := range append(listed, x.Described(path)...) {
			if v.Type() != ty || len(seen) == guessRank || slices.ContainsFunc(seen, v.RawEquals) {
				continue
			}
			set := setting{path, v, len(seen)}
			if i >= len(listed) {
				set.rank += guessRank
			}
			all, seen = append(all, set), append(seen, v)
		}
	}
	slices.SortStableFunc(all, func(a, b setting) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

// fullestWith returns the largest control that sets a place, or nil.
func (x *explorer) fullestWith(path values.Path) *values.Tree {
	var fullest *values.Tree
	for _, control := range x.controls {
		if control.Sets(path) && (fullest == nil || control.Size() > fullest.Size()) {
			fullest = control
		}
	}
	return fullest
}

// editsPerPlace is how many edits a repair tries for one place while the budget is spent on finer trials.
const editsPerPlace = 6

// arrange makes from a configuration a valid one that has the settings and meets a goal.
func (x *explorer) arrange(t *values.Tree, settings []setting, goal generate.Goal) (*values.Tree, bool) {
	for _, set := range settings {
		t = x.Place(t, set.path).Set(set.path, set.value)
		goal.Fixed = append(goal.Fixed, set.path)
	}
	return x.Repair(x.Place(t, goal.Keep...), goal)
}

// probeBeside tries the other places beside some settings, in a configuration with little else and in
// one with much. It returns those of the two that could be made valid.
func (x *explorer) probeBeside(settings ...setting) []*values.Tree {
	var found []*values.Tree
	for _, start := range []*values.Tree{x.baseline, x.fullestWith(settings[0].path)} {
		if start == nil || x.isOverBudget(0) {
			break
		}
		if t, valid := x.arrange(start, settings, generate.Goal{MaxEdits: editsPerPlace}); valid {
			holdsSetting := func(path values.Path) bool {
				return slices.ContainsFunc(settings, func(set setting) bool { return path.Contains(set.path) })
			}
			x.probeTogether(t, slices.DeleteFunc(t.Below(nil), holdsSetting), structural)
			found = append(found, t)
		}
	}
	return found
}

// probeAlone tries a place with nothing else that is optional, but for the settings. A rule such as
// "one of these is required" is silent while another is set.
func (x *explorer) probeAlone(path values.Path, settings ...setting) {
	if x.isOverBudget(0) {
		return
	}
	only, reached := []values.Path{path}, x.reached[x.root.Pattern(path)]
	goal := generate.Goal{Keep: only, MaxEdits: editsPerPlace}
	if !reached && settings == nil {
		goal.MaxEdits += x.budget() / 100 // this is the last chance to find it a value
	}
	t, valid := x.arrange(x.baseline, settings, goal)
	if valid && !reached {
		x.controls = append(x.controls, t)
		x.reach(t, x.unreached(t.Below(nil)))
	}
	x.probeEach(t, only, structural)
	if valid {
		// What the baseline needed may not be needed beside this place.
		x.probeEach(t.Shrink(path, func(t *values.Tree) bool {
			return !slices.ContainsFunc(settings, func(set setting) bool { return !t.Sets(set.path) }) && len(x.try(t)) == 0
		}), only, structural)
	}
}

// probeSecondElement is for rules that compare the elements of a collection. It tries each place in two
// elements, and makes it unknown in both, which a validator may take for a duplicate.
func (x *explorer) probeSecondElement(path values.Path) {
	full := x.fullestWith(path)
	if full == nil || !full.Get(path).HasRoom() || full.Get(path).Size() > generate.MaxBlind || x.isOverBudget(0) {
		return
	}
	t, added := x.AddElement(full, path)
	t, valid := x.Repair(t, generate.Goal{Keep: []values.Path{added}, MaxEdits: editsPerPlace})
	if !valid || !t.Sets(added) {
		return
	}
	inside := t.Below(path)
	x.probeEach(t, inside, structural)
	for _, second := range inside {
		if added.Contains(second) && !x.isOverBudget(0) {
			first := slices.Concat(inside[0], second[len(added):])
			x.probe(t, slices.Concat(mutations(t, first, toUnknown), mutations(t, second, toUnknown)))
		}
	}
}
