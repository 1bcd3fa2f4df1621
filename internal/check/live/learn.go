package live

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/live/vary"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// What follows finds values by validation alone, which creates nothing and costs no budget.

func wording(diags client.Diagnostics) string {
	var text strings.Builder
	for _, d := range diags {
		text.WriteString(schema.FormatPath(d.Path) + ": " + d.Summary + "\n\n" + d.Detail + "\n\n")
	}
	return text.String()
}

// scalars returns the scalars at or inside a place, but not those that refer to other objects.
func (x *explorer) scalars(config *values.Tree, at values.Path) (paths []values.Path) {
	for path, place := range config.All() {
		if at.Contains(path) && place.IsScalar() && !x.lab.IsReference(config, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// choices returns config with each other value that a string's description, or the error for a wrong one, lists.
func (x *explorer) choices(ctx context.Context, config *values.Tree, path values.Path) (all []*values.Tree) {
	place := config.Get(path)
	if place.Type != cty.String || x.lab.IsReference(config, path) {
		return nil
	}
	listed := phrases.Choices(wording(x.lab.Validate(ctx, config.Set(path, cty.StringVal(vary.Invalid)))))
	if len(listed) == 0 {
		listed = phrases.Choices(place.Field.Description)
	}
	for _, choice := range listed {
		if chosen := config.Set(path, cty.StringVal(choice)); !same(chosen, config) {
			all = append(all, chosen)
		}
	}
	return all
}

const mostChanges = 3

// changes returns a few valid configurations, each with another value for one scalar at or inside a place.
func (x *explorer) changes(ctx context.Context, config *values.Tree, at values.Path) (all []*values.Tree) {
	for _, path := range x.scalars(config, at) {
		candidates := x.choices(ctx, config, path)
		for _, other := range vary.Others(config.Get(path)) {
			candidates = append(candidates, config.Set(path, other))
		}
		for _, candidate := range candidates {
			// In a set, an element that equals another is no change.
			if len(all) < mostChanges && !collides(candidate, path) && x.valid(ctx, candidate) {
				if all = append(all, candidate); len(path) > len(at) {
					break
				}
			}
		}
		if len(all) == mostChanges {
			break
		}
	}
	return all
}

// collides reports whether an element of a collection has the value of another.
func collides(config *values.Tree, path values.Path) bool {
	parent := config.Get(path.Parent())
	for key, sibling := range parent.Parts() {
		if parent.IsCollection() && key != path[len(path)-1] && same(sibling, config.Get(path)) {
			return true
		}
	}
	return false
}

// changeAll gives another value to every scalar inside a place that can have one.
func (x *explorer) changeAll(ctx context.Context, config *values.Tree, at values.Path) *values.Tree {
	for _, path := range x.scalars(config, at) {
		if changes := x.changes(ctx, config, path); len(changes) > 0 {
			config = changes[0]
		}
	}
	return config
}

const mostRepairs = 6

// repair returns a valid configuration that is like this one and still sets a place, or nil.
func (x *explorer) repair(ctx context.Context, config *values.Tree, path values.Path) *values.Tree {
	for range mostRepairs {
		diags := x.lab.Validate(ctx, config)
		if len(diags) == 0 {
			return config
		}
		fixes := x.fixes(config, path, wording(diags))
		i := slices.IndexFunc(fixes, func(fix *values.Tree) bool { return len(x.lab.Validate(ctx, fix)) < len(diags) })
		if i < 0 {
			// A sibling that had to be added may need a repair of its own.
			i = slices.IndexFunc(fixes, func(fix *values.Tree) bool {
				return fix.Size() > config.Size() && wording(x.lab.Validate(ctx, fix)) != wording(diags)
			})
		}
		if i < 0 {
			return nil
		}
		config = fixes[i]
	}
	return nil
}

var identifier = regexp.MustCompile(`[a-z][a-z0-9_]*`)

// fixes returns the configurations that an error about a place suggests: other values for the
// scalars that it names, and the fields beside it that it names, added or removed.
func (x *explorer) fixes(config *values.Tree, at values.Path, complaint string) (fixes []*values.Tree) {
	words := identifier.FindAllString(complaint, -1)
	for _, path := range x.scalars(config, nil) {
		place := config.Get(path)
		alone := at.Contains(path) && len(x.scalars(config, at)) == 1
		if !alone && !slices.Contains(words, place.Field.Name) {
			continue
		}
		hints := vary.Hinted(place.Shape, complaint)
		if at.Contains(path) {
			hints = append(hints, vary.Hinted(place.Shape, place.Field.Description)...)
		} else if place.Type == cty.String {
			hints = vary.Texts(phrases.Quoted(complaint)) // as in: only allowed when mode is "custom"
		}
		for _, hint := range slices.DeleteFunc(hints, place.Value().RawEquals) {
			fixes = append(fixes, config.Set(path, hint))
		}
	}
	for _, parent := range []values.Path{at, at.Parent()} {
		object := config.Get(parent)
		if object == nil || object.Object == nil {
			continue
		}
		for _, key := range settable(object.Shape) {
			switch path := parent.Child(key); {
			case !slices.Contains(words, key) || path.Contains(at):
			case config.Get(path) == nil:
				fixes = append(fixes, config.With(path, vary.Samples(config.At(path))[0]))
			case config.CanRemove(path):
				fixes = append(fixes, config.With(path, nil))
			}
		}
	}
	return fixes
}
