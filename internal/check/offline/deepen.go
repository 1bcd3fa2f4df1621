package offline

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// scene is a valid configuration in which some places have been given particular values.
type scene struct {
	*values.Tree
	settings []setting
}

// others returns the places of the scene that can change without undoing a setting.
func (s scene) others() []values.Path {
	return slices.DeleteFunc(everywhere(s.Tree), func(path values.Path) bool {
		return slices.ContainsFunc(s.settings, func(set setting) bool { return path.Contains(set.path) })
	})
}

// deepen finds what trying many places at once can hide: a validator that returns at the first
// unknown, and rules that depend on other values. The stages that find the most come first.
func (x *explorer) deepen() {
	for _, control := range slices.Clone(x.controls) {
		x.probeEach(control, everywhere(control), unknowns)
	}
	for _, path := range x.places {
		x.probeAlone(nil, path)
	}
	var scenes []scene
	settings := x.settings()
	for _, set := range settings {
		for _, s := range x.stage(set) {
			x.probeTogether(s.Tree, s.others(), structural)
			scenes = append(scenes, s)
		}
	}
	for _, path := range x.places {
		x.probeTwins(path)
	}
	for _, control := range x.controls {
		x.probeEach(control, everywhere(control), structural)
	}
	for _, s := range scenes {
		x.probeEach(s.Tree, everywhere(s.Tree), structural)
	}
	for _, control := range x.controls {
		x.probeEach(control, everywhere(control), edges)
	}
	for _, s := range scenes {
		if !x.exhausted() {
			x.probeTogether(s.Tree, s.others(), commonEdges)
		}
	}
	x.combine(settings)
	for _, s := range scenes {
		x.probeEach(s.Tree, s.others(), commonEdges)
	}
}

// combine tries each setting with each other place alone, and with each other setting.
func (x *explorer) combine(settings []setting) {
	settings = slices.DeleteFunc(settings, func(set setting) bool { return x.exhausted() || len(x.stage(set)) == 0 })
	for _, set := range settings {
		for _, path := range x.places {
			if set.path.Parent().Contains(path) && !path.Contains(set.path) {
				x.probeAlone([]setting{set}, path)
			}
		}
	}
	for i, second := range settings {
		for _, first := range settings[:i] {
			if first.guess || second.guess || first.path.Contains(second.path) || second.path.Contains(first.path) {
				continue
			}
			for _, s := range x.stage(first, second) {
				x.probeTogether(s.Tree, s.others(), structural)
			}
		}
	}
}

// arrange returns a valid configuration, made from another, that has the settings and the places.
func (x *explorer) arrange(from *values.Tree, settings []setting, patience int, paths ...values.Path) (*values.Tree, bool) {
	g := goal{firm: true, patience: patience, rounds: patience + 4}
	from = x.placeAll(from, paths)
	for _, set := range settings {
		from = x.place(from, set.path).Set(set.path, set.value)
		g.fixed = append(g.fixed, set.path)
	}
	g.wanted = wanting(slices.Concat(paths, g.fixed)...)
	return x.repair(from, g)
}

// stage returns scenes with the settings: one with little else, and one with much.
func (x *explorer) stage(settings ...setting) []scene {
	starts := []*values.Tree{x.baseline}
	if full := x.fullestWith(settings[0].path); full != nil {
		starts = append(starts, full)
	}
	var scenes []scene
	for _, start := range starts {
		if x.exhausted() {
			break
		}
		if t, valid := x.arrange(start, settings, 6); valid {
			scenes = append(scenes, scene{t, settings})
		}
	}
	return scenes
}

func (x *explorer) fullestWith(path values.Path) *values.Tree {
	var fullest *values.Tree
	for _, control := range x.controls {
		if control.Get(path) != nil && (fullest == nil || control.Size() > fullest.Size()) {
			fullest = control
		}
	}
	return fullest
}

// probeAlone tries a place with nothing else that is optional, as a rule such as "one of these is
// required" is silent while another is set.
func (x *explorer) probeAlone(settings []setting, path values.Path) {
	if x.exhausted() {
		return
	}
	reached, patience := x.reached[x.root.Pattern(path)], 6
	if !reached && settings == nil {
		patience = min(x.budget/100, 80) + patience
	}
	t, valid := x.arrange(x.baseline, settings, patience, path)
	if !valid {
		x.probeEach(t, []values.Path{path}, structural)
		return
	}
	if !reached {
		x.controls = append(x.controls, t)
		x.reach(t, x.unreached(everywhere(t)))
	}
	x.probeEach(t, []values.Path{path}, structural)
	// What the baseline needed may not be needed beside this place.
	if lean := t.Shrink(path, func(t *values.Tree) bool { return isStaged(t, settings) && len(x.try(t)) == 0 }); lean != t {
		x.probeEach(lean, []values.Path{path}, structural)
	}
}

func isStaged(t *values.Tree, settings []setting) bool {
	return !slices.ContainsFunc(settings, func(set setting) bool { return t.Get(set.path) == nil })
}

// probeTwins gives a collection a second element, for rules that compare elements, and tries the
// places of each element and of both.
func (x *explorer) probeTwins(path values.Path) {
	full := x.fullestWith(path)
	if full == nil || full.Get(path).Size() > maxBlindPlaces || x.exhausted() {
		return
	}
	t, added := x.withAnother(full, path)
	if t == nil {
		return
	}
	t, valid := x.repair(t, goal{wanted: wanting(added), firm: true, patience: 6, rounds: 10})
	inside := slices.DeleteFunc(everywhere(t), func(p values.Path) bool { return len(p) == len(path) || !path.Contains(p) })
	if !valid || len(inside) == 0 {
		return
	}
	x.probeEach(t, inside, structural)
	for _, p := range inside {
		if added.Contains(p) && !x.exhausted() {
			twin := slices.Concat(inside[0], p[len(added):])
			x.sweep(t, mutationsOf(t, within(t, []values.Path{twin, p}), unknowns))
		}
	}
}
