package live

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/trial"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// visitParts plans a visit to each part of a place. Of a collection's elements, the first stands for all.
func (x *explorer) visitParts(host *values.Tree, path values.Path) {
	place := host.Get(path)
	keys := place.Keys()
	if place.IsCollection() && place.Len() > 0 {
		keys = place.PartKeys()[:1]
	}
	for _, key := range keys {
		if isVaried(host.Shape, path.Child(key)) {
			x.queue(firstValue, func(ctx context.Context) { x.visit(ctx, host, path.Child(key)) })
		}
	}
}

// visit finds a configuration that sets a place, and plans the variations there.
func (x *explorer) visit(ctx context.Context, host *values.Tree, path values.Path) {
	if reason := x.runner.Unvaried(path); reason != "" {
		x.reach.hinder(host.Pattern(path), reason, true)
		return
	}
	if !host.Sets(path) {
		var candidates []*values.Tree
		for _, sample := range x.generator.Samples(path) {
			candidates = append(candidates, host.With(path, sample))
		}
		host = x.firstAccepted(ctx, host, path, candidates)
	}
	if host == nil {
		return
	}
	host = x.grow(ctx, host, path)
	if fuller := x.full.With(path, host.Get(path)); x.full.Sets(path.Parent()) && x.runner.IsValid(ctx, fuller) {
		x.full = fuller
	}
	x.vary(ctx, host, path)
	x.visitParts(host, path)
}

// learnDefaults has the generator learn what the API chose for arguments that the example leaves out, as
// it is likely to take them back. A value counts if two objects of different names had it, and it is
// not the identifier of a dependency: neither would hold when a reproducer is run.
func (x *explorer) learnDefaults(first, second cty.Value) {
	if first == cty.NilVal || second == cty.NilVal {
		return
	}
	defaults, other := values.Empty(x.base.Shape), values.From(x.base.Shape, second)
	for name, place := range values.From(x.base.Shape, first).Parts() {
		path, text := values.Path{name}, naming.Text(place)
		chosen := x.base.Has(name) && !x.base.Sets(path) && place.Type == cty.String && !secrets.IsSecret(place.Field)
		if chosen && text != "" && other.Sets(path) && other.Get(path).Equal(place) && !x.runner.Owns(text) && !strings.HasSuffix(name, "id") {
			defaults = defaults.With(path, place)
		}
	}
	x.generator.Learn(defaults)
}

// mostAttempts bounds the lifecycles that are spent on finding one value that the API accepts.
const mostAttempts = 4

// firstAccepted plays candidates for a place until one settles. Failing that, it returns one that could be
// created, or nil. Each is repaired first, and the API's refusal of one suggests others.
func (x *explorer) firstAccepted(ctx context.Context, host *values.Tree, path values.Path, candidates []*values.Tree) *values.Tree {
	var faulty *values.Tree
	goal, focus := generate.Goal{Keep: []values.Path{path}, MaxEdits: 6}, host.Pattern(path)
	for attempts := 0; len(candidates) > 0 && attempts < mostAttempts; {
		candidate, valid := x.generator.Repair(candidates[0], goal)
		candidates = candidates[1:]
		if !valid && x.reach.obstacles[focus].reason == "" {
			x.reach.hinder(focus, x.runner.Objections(ctx, candidate), false)
		}
		if !valid || candidate.Equal(host) || !candidate.Sets(path) {
			continue
		}
		if slices.ContainsFunc(append(candidate.Below(path), path), func(at values.Path) bool { return x.runner.IsGuessedIdentifier(candidate, at) }) {
			x.reach.hinder(focus, "no number is guessed for it, as that may name somebody else's object", true)
			continue
		}
		attempts++
		outcome := x.play(ctx, trial.Scenario{Stages: stages(candidate, host, candidate), Focus: focus, Imports: true})
		switch {
		case outcome.Settled > 0:
			return candidate
		case outcome.Created && faulty == nil:
			faulty = candidate
		case outcome.Refusal != "":
			refusal := generate.Problem{Severity: generate.Refused, Detail: outcome.Refusal, Path: path}
			fixes := x.generator.Fixes(candidate, refusal, goal)
			candidates = append(fixes[:min(len(fixes), mostAttempts/2)], candidates...)
		}
	}
	return faulty
}

// grow adds an element to a collection. It keeps the result if there were fewer than two, as order needs two.
func (x *explorer) grow(ctx context.Context, host *values.Tree, path values.Path) *values.Tree {
	collection := host.Get(path)
	if !collection.HasRoom() {
		return host
	}
	another, added := x.generator.AddElement(host, path)
	candidates := []*values.Tree{another}
	if collection.Len() > 0 {
		twice := host.With(path, generate.WithLastTwice(collection))
		candidates = append(candidates, x.generator.Changes(twice, added)...)
		candidates = slices.DeleteFunc(candidates, twice.Equal)
	}
	candidates = append(candidates, host.With(added, values.Sample(host.At(added), collection.Len())))
	if grown := x.firstAccepted(ctx, host, added, candidates); grown != nil && collection.Len() < 2 {
		return grown
	}
	return host
}

// vary plans the scenarios for one place. Most create the variation, update it to host, and update it back.
func (x *explorer) vary(ctx context.Context, host *values.Tree, path values.Path) {
	place, focus := host.Get(path), host.Pattern(path)
	for _, v := range x.generator.Variations(host, path) {
		switch {
		case v.Kind == generate.Zero && x.runner.Identifies(host, path):
		case v.Kind == generate.Extreme && x.runner.IsLogical() && isPositive(v.Config.Get(path).Value()):
			// No API would refuse it, and the provider would do that much work itself.
		case v.Kind == generate.Extreme:
			x.failingCreates = append(x.failingCreates, trial.Scenario{Stages: stages(v.Config), Focus: focus, Hostile: true})
		default:
			x.later(trial.Scenario{Stages: stages(v.Config, host, v.Config), Focus: focus, Zero: v.Kind == generate.Zero, Invented: v.Kind == generate.Invented})
		}
	}
	changes := x.generator.Changes(host, path)
	if place.IsScalar() {
		x.queue(ordinaryEdit, func(ctx context.Context) { x.changeScalar(ctx, host, path, changes) })
		x.markSecret(host, path)
	}

	// The place is unknown in a create, in an update that changes it, and in one that adds it.
	late := []trial.Stage{{Config: host, Late: path}}
	if len(changes) > 0 {
		late = append(late, trial.Stage{Config: changes[0], Late: path})
	}
	if without := host.Without(path); without != host && x.runner.IsValid(ctx, without) {
		late = append(late, trial.Stage{Config: without}, late[0])
	}
	if !place.IsBlock() || !place.IsMap() { // a block's label cannot be unknown
		x.later(trial.Scenario{Stages: late, Focus: focus})
	}
}

func isPositive(v cty.Value) bool { return v.Type() == cty.Number && v.GreaterThan(cty.Zero).True() }

const mostChoices = 8

// changeScalar plays a change to each other choice if there is a list of them. Otherwise it plays one
// to a made-up value, which shows whether the API has such a list or takes any text.
func (x *explorer) changeScalar(ctx context.Context, host *values.Tree, path values.Path, changes []*values.Tree) {
	takesAnyText := false
	if len(x.generator.AskChoices(host, path)) < 2 {
		takesAnyText = x.firstAccepted(ctx, host, path, changes) != nil
	}
	choices := slices.DeleteFunc(generate.Strings(x.generator.AskChoices(host, path)...), host.Get(path).Value().RawEquals)
	for _, choice := range choices[:min(len(choices), mostChoices)] {
		x.queue(ordinaryEdit, func(ctx context.Context) { x.firstAccepted(ctx, host, path, []*values.Tree{host.Set(path, choice)}) })
	}
	// An object with a separator in its name may be one that the provider cannot find again to delete.
	if takesAnyText && len(choices) < 2 && !naming.IsName(x.runner.Type, host.Get(path).Field) && !x.runner.Identifies(host, path) {
		x.queue(inventedValue, func(ctx context.Context) { x.trySeparators(ctx, host, path) })
	}
}

// trySeparators plays a text with all separators in it and, if that is refused, with each.
func (x *explorer) trySeparators(ctx context.Context, host *values.Tree, path values.Path) {
	for i, config := range x.generator.Separated(host, path) {
		outcome := x.play(ctx, trial.Scenario{Stages: stages(config, host, config), Focus: host.Pattern(path), Imports: true, Invented: true})
		if i == 0 && (outcome.Created || len(outcome.Faults) > 0) {
			return
		}
	}
}
