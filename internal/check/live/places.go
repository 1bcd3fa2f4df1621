package live

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/live/vary"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// visitParts plans a visit to each part of a place. Of a collection's elements, the first stands for all.
func (x *explorer) visitParts(host *values.Tree, path values.Path) {
	place := host.Get(path)
	keys := settable(place.Shape)
	if place.IsCollection() && place.Len() > 0 {
		keys = vary.Keys(place)[:1]
	}
	for _, key := range keys {
		x.tasks = append(x.tasks, func(ctx context.Context) { x.visit(ctx, host, path.Child(key)) })
	}
}

// visit finds a configuration that sets a place, and plans the variations there.
func (x *explorer) visit(ctx context.Context, host *values.Tree, path values.Path) {
	if reason := x.lab.Unvaried(path); reason != "" {
		x.reach.hinder(host.Pattern(path), reason, true)
		return
	}
	if host.Get(path) == nil {
		if host = x.add(ctx, host, path); host == nil {
			return
		}
	}
	host = x.grow(ctx, host, path)
	if x.full.Get(path.Parent()) != nil {
		if fuller := x.full.With(path, host.Get(path)); x.valid(ctx, fuller) {
			x.full = fuller
		}
	}
	x.vary(ctx, host, path)
	x.visitParts(host, path)
}

// mostAttempts bounds the lifecycles that are spent on finding one value that the API accepts.
const mostAttempts = 4

// accepted plays candidates until one is created, and prefers one that settles. It learns further
// candidates from refusals. Each is created, updated to host, and updated back.
func (x *explorer) accepted(ctx context.Context, host *values.Tree, path values.Path, candidates []*values.Tree) *values.Tree {
	var faulty *values.Tree
	for attempts := 0; len(candidates) > 0 && attempts < mostAttempts; {
		candidate := x.repair(ctx, candidates[0], path)
		if candidate == nil && x.reach.obstacles[host.Pattern(path)] == "" {
			x.reach.hinder(host.Pattern(path), x.lab.Objections(ctx, candidates[0]), false)
		}
		if candidates = candidates[1:]; candidate == nil || same(candidate, host) {
			continue
		}
		attempts++
		outcome := x.play(ctx, trial.Scenario{Stages: stages(candidate, host, candidate), Focus: host.Pattern(path), Imports: true})
		switch {
		case outcome.Settled > 0:
			return candidate
		case outcome.Created && faulty == nil:
			faulty = candidate
		case outcome.Refusal != "":
			candidates = append(x.fixes(candidate, path, outcome.Refusal), candidates...)
		}
	}
	return faulty
}

// add returns host with a place set, or nil if no value is found for it.
func (x *explorer) add(ctx context.Context, host *values.Tree, path values.Path) *values.Tree {
	var candidates []*values.Tree
	// The example, or another element, may have a value that is known to be good.
	for _, source := range []*values.Tree{x.lab.Config, host} {
		for other, place := range source.All() {
			if len(candidates) == 0 && source.Pattern(other) == host.Pattern(path) {
				candidates = append(candidates, host.With(path, place))
			}
		}
	}
	for _, sample := range vary.Samples(host.At(path)) {
		candidates = append(candidates, host.With(path, sample))
	}
	return x.accepted(ctx, host, path, candidates)
}

// grow adds an element to a collection. It keeps the result if there were fewer than two, as order needs two.
func (x *explorer) grow(ctx context.Context, host *values.Tree, path values.Path) *values.Tree {
	collection := host.Get(path)
	if !collection.HasRoom() {
		return host
	}
	added := path.Child(collection.FreeKey())
	var candidates []*values.Tree
	if keys := vary.Keys(collection); len(keys) > 0 {
		twice := host.With(added, collection.Get(keys[len(keys)-1:]))
		candidates = append(candidates, x.changeAll(ctx, twice, added))
		candidates = append(candidates, x.changes(ctx, twice, added)...)
		candidates = slices.DeleteFunc(candidates, func(c *values.Tree) bool { return same(c, twice) })
	}
	candidates = append(candidates, host.With(added, values.Sample(host.At(added), collection.Len())))
	if grown := x.accepted(ctx, host, added, candidates); grown != nil && collection.Len() < 2 {
		return grown
	}
	return host
}

// vary plans the scenarios for one place. Most create the variation, update it to host, and update it back.
func (x *explorer) vary(ctx context.Context, host *values.Tree, path values.Path) {
	place, focus := host.Get(path), host.Pattern(path)
	around := func(variation *values.Tree) trial.Scenario {
		return trial.Scenario{Stages: stages(variation, host, variation), Focus: focus}
	}
	variations := vary.Rearranged(place)
	if place.Object != nil {
		variations = append(variations, vary.Minimal(place))
	}
	if !x.lab.IsReference(host, path) {
		for _, spelling := range vary.Respellings(place) {
			variations = append(variations, values.From(place.Shape, spelling))
		}
	}
	for _, variation := range variations {
		if changed := host.With(path, variation); !same(changed, host) {
			x.later(around(changed))
		}
	}
	if zero := vary.Zero(place.Shape); zero != nil && !x.lab.Identifies(host, path) {
		s := around(host.With(path, zero))
		s.Zero = true
		x.later(s)
	}
	if crowded := vary.Crowded(place); crowded != nil {
		x.attacks = append(x.attacks, trial.Scenario{Stages: stages(host.With(path, crowded)), Focus: focus, Hostile: true})
	}
	changes := x.changes(ctx, host, path)
	if place.IsScalar() {
		x.varyScalar(ctx, host, path, changes)
		x.markSecret(host, path)
	}

	late := []trial.Stage{{Config: host, Late: path}}
	if len(changes) > 0 {
		late = append(late, trial.Stage{Config: changes[0], Late: path})
	}
	if without := host.With(path, nil); host.CanRemove(path) && x.valid(ctx, without) {
		x.later(around(without))
		late = append(late, trial.Stage{Config: without}, late[0])
	}
	if !place.IsBlock() || !place.IsMap() { // a block's label cannot be unknown
		x.later(trial.Scenario{Stages: late, Focus: focus})
	}
}

const mostChoices = 8

// varyScalar plans a change of value, or one for each choice if there is a list of them, and the creates that should fail.
func (x *explorer) varyScalar(ctx context.Context, host *values.Tree, path values.Path, changes []*values.Tree) {
	focus := host.Pattern(path)
	if choices := x.choices(ctx, host, path); len(choices) > 0 {
		for _, choice := range choices[:min(len(choices), mostChoices)] {
			x.tasks = append(x.tasks, func(ctx context.Context) { x.accepted(ctx, host, path, []*values.Tree{choice}) })
		}
	} else {
		x.tasks = append(x.tasks, func(ctx context.Context) { x.accepted(ctx, host, path, changes) })
	}
	for _, v := range vary.Hostile(host.Get(path)) {
		if x.lab.IsLogical() && v.Type() == cty.Number && v.GreaterThan(cty.Zero).True() {
			continue // no API would refuse it, and the provider would do that much work itself
		}
		attack := host.Set(path, v)
		// A validator's limit may lie beyond the API's.
		for _, limit := range vary.Limits(host.Get(path), wording(x.lab.Validate(ctx, attack))) {
			if !x.valid(ctx, attack) {
				attack = host.Set(path, limit)
			}
		}
		x.attacks = append(x.attacks, trial.Scenario{Stages: stages(attack), Focus: focus, Hostile: true})
	}
}
