package offline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// explore tries every place, many at once, and then spends the budget on finer trials.
func (x *explorer) explore(examples []example) {
	x.listPlaces(nil, x.root)
	x.setBudget()
	valid := x.findBaseline(examples)
	if x.legacy = x.skipLegacyID(); x.legacy {
		x.setBudget()
	}
	first, repeated := x.foldRepeats()
	if !valid {
		x.probeWithoutControl(first)
		x.probeEach(x.baseline, everywhere(x.baseline), structural, edges)
		return
	}
	for _, control := range x.controls {
		x.reach(control, everywhere(control))
	}
	for _, chunk := range x.chunks(first) {
		x.cover(chunk)
	}
	x.probeWithoutControl(first)
	for _, chunk := range x.chunks(repeated) {
		if x.exhausted() {
			break
		}
		x.cover(chunk)
	}
	x.deepen()
}

func (x *explorer) listPlaces(at values.Path, shape values.Shape) {
	for _, key := range shape.Keys() {
		path := at.Child(key)
		x.places = append(x.places, path)
		x.listPlaces(path, shape.Child(key))
	}
}

// findBaseline looks for a small valid configuration. Valid examples become controls.
func (x *explorer) findBaseline(examples []example) bool {
	thorough := goal{patience: 80, rounds: 120}
	for _, e := range examples {
		t := x.adopt(e)
		control, valid := x.repair(t, thorough)
		if valid {
			x.controls = append(x.controls, control)
		}
		if refused := x.validate(t); len(refused) > 0 && e.value.IsWhollyKnown() && x.halt == 0 {
			x.warnings = append(x.warnings, fmt.Sprintf("%s: the provider refuses this example: %s", e.place, x.line(refused[0])))
		}
	}
	var valid bool
	if x.baseline, valid = x.repair(x.fresh(nil), thorough); !valid && len(x.controls) > 0 {
		x.baseline, valid = x.controls[0].Shrink(nil, x.valid), true
	}
	if !valid {
		refused := x.validate(x.baseline)
		if x.halt == stopped {
			return false
		}
		if valid = len(refused) == 0; !valid { // an undone edit can leave it valid
			x.uncovered = "no valid configuration was found: " + x.line(refused[0])
		}
	}
	return valid
}

// skipLegacyID leaves out the id that SDKv2 adds to a schema as optional, and then refuses.
func (x *explorer) skipLegacyID() bool {
	id := values.Path{"id"}
	if f := x.root.Object.Field("id"); f == nil || !f.Optional || !f.Computed || f.Type != cty.String {
		return false
	}
	legacy := slices.ContainsFunc(x.try(x.place(x.baseline, id)), func(c complaint) bool {
		return strings.EqualFold(c.summary, "Invalid or unknown key")
	})
	if legacy {
		x.places = slices.DeleteFunc(x.places, id.Contains)
	}
	return legacy
}

func (x *explorer) unreached(paths []values.Path) []values.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path values.Path) bool { return x.reached[x.root.Pattern(path)] })
}

func (x *explorer) placeAll(t *values.Tree, paths []values.Path) *values.Tree {
	for _, path := range paths {
		t = x.place(t, path)
	}
	return t
}

// cover sets as many of the places at once as is valid, probes them, and goes on with the rest.
func (x *explorer) cover(paths []values.Path) {
	for !x.ruined() {
		paths = slices.DeleteFunc(x.unreached(paths), x.isStubborn)
		if len(paths) == 0 {
			return
		}
		control, valid := x.repair(x.placeAll(x.baseline, paths), goal{wanted: wanting(paths...), patience: 5, rounds: 14})
		set := within(control, paths)
		switch {
		case valid && len(set) > 0:
			x.controls = append(x.controls, control)
			x.reach(control, set)
		case len(paths) == 1 || x.spent > x.budget+overdraft*x.cost(x.baseline):
			return
		default:
			x.cover(paths[:len(paths)/2])
			x.cover(paths[len(paths)/2:])
			return
		}
	}
}

func (x *explorer) isStubborn(path values.Path) bool {
	for ; len(path) > 0 && len(x.stubborn) > 0; path = path.Parent() {
		if x.stubborn[path.String()] {
			return true
		}
	}
	return false
}

// reach probes places of a valid configuration.
func (x *explorer) reach(control *values.Tree, paths []values.Path) {
	if x.probeBroadly(control, paths); x.halt != 0 {
		return
	}
	for _, path := range paths {
		x.reached[x.root.Pattern(path)] = true
	}
}

// probeBroadly tries what finds the most whatever the budget, and the rest if it allows.
func (x *explorer) probeBroadly(t *values.Tree, paths []values.Path) {
	x.probeTogether(t, paths, essential)
	if !x.exhausted() {
		x.probeTogether(t, paths, structural, commonEdges)
	}
}

// probeWithoutControl looks for crashes and conversion errors where no valid configuration is known.
func (x *explorer) probeWithoutControl(paths []values.Path) {
	for _, chunk := range x.chunks(x.unreached(paths)) {
		if x.ruined() {
			return
		}
		t := x.placeAll(x.baseline, chunk)
		x.try(t)
		x.probeBroadly(t, chunk)
	}
}

// within returns the paths that a configuration sets.
func within(t *values.Tree, paths []values.Path) []values.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path values.Path) bool { return t.Get(path) == nil })
}

// everywhere returns all that a configuration sets.
func everywhere(t *values.Tree) []values.Path {
	var paths []values.Path
	for path := range t.All() {
		paths = append(paths, path)
	}
	return paths
}
