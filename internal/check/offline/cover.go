package offline

import (
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// explore tries every place, many at once, and then spends the budget on finer trials.
func (x *explorer) explore(examples []example) {
	x.places = x.root.Paths()
	valid := x.findBaseline(examples)
	if x.hasLegacyID() {
		x.legacy = true
		x.places = slices.DeleteFunc(x.places, values.Path{"id"}.Contains)
	}
	first, repeated := splitRepeats(x.places)
	for _, control := range x.controls {
		x.reach(control, control.Below(nil))
	}
	for _, chunk := range x.chunks(first) {
		if valid {
			values.Bisect(chunk, x.cover)
		}
	}
	// Crashes and conversion errors count even where no valid configuration is known.
	for _, chunk := range x.chunks(x.unreached(first)) {
		if !x.isOverBudget(firstPassExtra) {
			t := x.Place(x.baseline, chunk...)
			x.try(t)
			x.probeBroadly(t, chunk)
		}
	}
	if !valid {
		x.probeEach(x.baseline, x.baseline.Below(nil), everything)
		return
	}
	for _, chunk := range x.chunks(repeated) {
		if !x.isOverBudget(0) {
			values.Bisect(chunk, x.cover)
		}
	}
	x.probeFinely()
}

// chunks divides places into groups that are set at once. Fields of one object that follow each other
// stay together, as a validation of a wide object costs as much with few of them set as with all.
func (x *explorer) chunks(paths []values.Path) [][]values.Path {
	size := 120
	if x.legacy {
		size = 1200
	}
	var chunks [][]values.Path
	for len(paths) > 0 {
		end := min(size, len(paths))
		for end < len(paths) && paths[end].Parent().Equal(paths[end-1].Parent()) {
			end++
		}
		chunks, paths = append(chunks, paths[:end]), paths[end:]
	}
	return chunks
}

// findBaseline looks for a small valid configuration. Valid examples become controls.
func (x *explorer) findBaseline(examples []example) bool {
	thorough := generate.Goal{MaxEdits: 110}
	for _, e := range examples {
		x.session.job.Secrets.AddBlock(x.subject, x.root.Object, e.value)
		t := values.From(x.root, e.value)
		for path, place := range t.All() {
			if place.IsOpaque() && !place.Value().IsWhollyKnown() {
				t = t.With(path, x.Fresh(path))
			}
		}
		if control, valid := x.Repair(t, thorough); valid {
			x.controls = append(x.controls, control)
		}
		if refused := x.validate(t); len(refused) > 0 && e.value.IsWhollyKnown() && x.halt == 0 {
			x.warnings = append(x.warnings, fmt.Sprintf("%s: the provider refuses this example: %s", e.place, x.line(refused[0])))
		}
	}
	x.baseline, _ = x.Repair(x.Fresh(nil), thorough)
	if !x.valid(x.baseline) && len(x.controls) > 0 {
		x.baseline = x.controls[0].Shrink(nil, x.valid)
	}
	refused := x.validate(x.baseline)
	if len(refused) > 0 && x.halt != generate.Stopped {
		x.coverage.Uncovered = "no valid configuration was found: " + x.line(refused[0])
	}
	return len(refused) == 0
}

// hasLegacyID reports whether the schema has the id that SDKv2 adds as optional, and then refuses.
func (x *explorer) hasLegacyID() bool {
	f := x.root.Object.Field("id")
	isRefusal := func(p generate.Problem) bool { return phrases.LegacyID.MatchString(p.Summary) }
	return f != nil && f.Optional && f.Computed && slices.ContainsFunc(x.try(x.Place(x.baseline, values.Path{"id"})), isRefusal)
}

// splitRepeats sets aside the places of a huge schema whose last three steps a shallower place has
// too. Such schemas unroll a recursive type, or use one block in hundreds of places.
func splitRepeats(places []values.Path) (first, repeated []values.Path) {
	const hugeSchema = 600
	ending := func(path values.Path) string { return path[max(len(path)-3, 0):].String() }
	shallowest := map[string]values.Path{}
	for _, path := range places {
		if other := shallowest[ending(path)]; other == nil || len(path) < len(other) {
			shallowest[ending(path)] = path
		}
	}
	for _, path := range places {
		if len(places) <= hugeSchema || shallowest[ending(path)].Equal(path) {
			first = append(first, path)
		} else {
			repeated = append(repeated, path)
		}
	}
	return first, repeated
}

func (x *explorer) unreached(paths []values.Path) []values.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path values.Path) bool { return x.reached[x.root.Pattern(path)] })
}

// cover sets as many of the places at once as is valid, probes them, and goes on with the rest, which
// excluded those. It returns false if some are left that might be set if they were fewer.
func (x *explorer) cover(paths []values.Path) bool {
	const extraValidations = 80 // beyond the budget, for halving what cannot be repaired
	for !x.isOverBudget(firstPassExtra) {
		paths = slices.DeleteFunc(x.unreached(paths), x.Abandoned)
		if len(paths) == 0 {
			break
		}
		control, valid := x.Repair(x.Place(x.baseline, paths...), generate.Goal{Prefer: paths, MaxEdits: 5})
		if !valid || !slices.ContainsFunc(paths, control.Sets) {
			return x.spent > x.budget()+extraValidations*x.cost(x.baseline)
		}
		x.controls = append(x.controls, control)
		x.reach(control, paths)
	}
	return true
}

// reach probes those of the places that a valid configuration sets.
func (x *explorer) reach(control *values.Tree, paths []values.Path) {
	x.probeBroadly(control, paths)
	for _, path := range paths {
		if control.Sets(path) && x.halt == 0 {
			x.reached[x.root.Pattern(path)] = true
		}
	}
}

// probeBroadly tries what finds the most whatever the budget, and the rest if it allows.
func (x *explorer) probeBroadly(t *values.Tree, paths []values.Path) {
	x.probeTogether(t, paths, essential)
	if !x.isOverBudget(0) {
		x.probeTogether(t, paths, structural|toCommonEdge)
	}
}
