package trial

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// This file decides what a variation may change. The ledger refuses a write that it finds unsafe all the same.

// Rename makes Config the example with names of the check's own, in a style.
func (r *Runner) Rename(ctx context.Context, style naming.Style) {
	if r.Kind != finding.Resource {
		return
	}
	example := r.written
	isDependency := func(path values.Path) bool { return r.IsDependency(example, path) }
	r.Config = r.ledger.Rename(naming.Request{
		Type: r.Type, Config: example, Style: style,
		Fixed: func(path values.Path) bool {
			return isDependency(path) || r.IsInputFile(naming.Text(example.Get(path)))
		},
		Valid: func(config *values.Tree) bool { return r.IsValid(ctx, config) },
	})
	// A name that is made from the identifier of a dependency is still the object's own.
	if path := (values.Path{"name"}); style == naming.Everywhere && r.IsReference(example, path) && example.Get(path).Type == cty.String && !r.Owns(naming.Text(example.Get(path))) {
		if marked := r.Extend(r.Config, path, naming.Placeholder); r.IsValid(ctx, marked) {
			r.Config = marked
		}
	}
	r.noteOrdinary(r.Config)

	var names, others, parents, optionalParents []values.Path
	for path, place := range naming.Places(r.Config) {
		switch {
		case isDependency(path) && place.Field.Required:
			parents = append(parents, path)
		case isDependency(path):
			optionalParents = append(optionalParents, path)
		case naming.IsName(r.Type, place.Field) || pointer.MatchString(place.Field.Name):
			names = append(names, path) // its own, or that of an existing object which the example chose
		case naming.HasPlaceholder(naming.Text(place)):
			others = append(others, path)
		}
	}
	r.names, r.marked = slices.Concat(names, parents), others
	if !slices.ContainsFunc(names, func(path values.Path) bool { return naming.HasPlaceholder(naming.Text(r.Config.Get(path))) }) {
		r.names, r.marked = slices.Concat(r.names, others, optionalParents), nil
	}
}

// IsDependency reports whether a scalar refers to an object that the example depends on, by any attribute.
func (r *Runner) IsDependency(config *values.Tree, path values.Path) bool {
	return r.IsReference(config, path) || r.ledger.IsOwn(config.Get(path))
}

// ownNames returns the places at which each lifecycle has its own marker.
func (r *Runner) ownNames() []values.Path {
	return slices.DeleteFunc(slices.Concat(r.names, r.marked), func(path values.Path) bool {
		return !naming.HasPlaceholder(naming.Text(r.Config.Get(path)))
	})
}

var pointer = regexp.MustCompile(`_id$`)

// Objection says why the ledger refused the last create, if it did, and whether that is reason enough to skip the type.
func (r *Runner) Objection() (reason string, final bool) { return r.ledger.Objection() }

// Unvaried says why a place keeps the example's value, or returns "".
func (r *Runner) Unvaried(path values.Path) string {
	if r.Kind != finding.Resource || len(path) == 0 {
		return ""
	}
	for n := range path {
		if naming.ChangesDestroy(r.root.At(path[:n+1]).Field) {
			return "it is not varied, as it changes what a destroy does"
		}
	}
	return cmp.Or(r.Pinned(path), r.pinned[path[0]])
}

// Confine returns a variation whose names are still the check's own, and that a destroy still removes.
func (r *Runner) Confine(ctx context.Context, config *values.Tree) *values.Tree {
	for path := range config.All() {
		if r.IsGuessedIdentifier(config, path) {
			config = config.With(path[:1], r.Config.Get(path[:1]))
		}
	}
	if r.Kind != finding.Resource {
		return config
	}
	if !r.detectsGone { // with no API to store a duration, the provider may wait that long itself
		config = brief(config, r.Config)
	}
	for path, place := range naming.Places(config) {
		added := !r.Config.Sets(path) && naming.IsName(r.Type, place.Field) && place.Type == cty.String
		if added || slices.ContainsFunc(r.marked, path.Contains) {
			config, _ = r.mark(ctx, config, path)
		}
	}
	if len(r.ownNames()) == 0 {
		config = r.markEntries(ctx, config)
	}
	for _, path := range r.names {
		own, name := r.Config.Get(path), config.Get(path)
		isOwn := name != nil && name.Equal(own)
		if name != nil && !isOwn && r.hasMarker(own) {
			config, isOwn = r.mark(ctx, config, path)
		}
		if !isOwn {
			config = config.With(path, own)
		}
	}
	for _, name := range r.root.Keys() {
		if path := (values.Path{name}); !maps.Equal(r.unvariedIn(config, path), r.unvariedIn(r.Config, path)) {
			config = config.With(path, r.Config.Get(path))
		}
	}
	return config
}

// IsGuessedIdentifier reports whether a place has a number that the example does not have there, and that may
// name somebody else's object, as in milestone = 1.
func (r *Runner) IsGuessedIdentifier(config *values.Tree, path values.Path) bool {
	place := config.Get(path)
	return place != nil && r.MayBeOthers(place) && !r.isInExample(config, path)
}

// isInExample reports whether the example has a place's value there, in any element.
func (r *Runner) isInExample(config *values.Tree, path values.Path) bool {
	pattern, place := config.Pattern(path), config.Get(path)
	for at, written := range r.Config.All() {
		if r.Config.Pattern(at) == pattern && written.Equal(place) {
			return true
		}
	}
	return false
}

// markEntries marks the made-up names in the blocks of an object that has no name of its own. Each such block may
// be an entry of a shared store, where an update would write over somebody's.
func (r *Runner) markEntries(ctx context.Context, config *values.Tree) *values.Tree {
	varied := config
	for path, place := range varied.All() {
		isName := len(path) > 1 && place.Type == cty.String && naming.Text(place) != "" && naming.IsName(r.Type, place.Field)
		if !isName || r.isInExample(varied, path) {
			continue
		}
		var isMarked bool
		if config, isMarked = r.mark(ctx, config, path); !isMarked {
			config = config.With(path[:1], r.Config.Get(path[:1]))
		}
	}
	return config
}

func (r *Runner) hasMarker(place *values.Tree) bool {
	return naming.HasPlaceholder(r.ledger.Markers.Hide(naming.Text(place)))
}

// mark puts a marker in a string, and reports whether it has one.
func (r *Runner) mark(ctx context.Context, config *values.Tree, path values.Path) (*values.Tree, bool) {
	place := config.Get(path)
	if r.hasMarker(place) || naming.Text(place) == "" {
		return config, r.hasMarker(place)
	}
	for _, text := range naming.Marked(place) {
		if marked := config.Set(path, text); r.IsValid(ctx, marked) {
			return marked, true
		}
	}
	return config, false
}

// unvariedIn returns the values of the places in an argument that are not varied.
func (r *Runner) unvariedIn(config *values.Tree, argument values.Path) map[string]bool {
	settings := map[string]bool{}
	for path, place := range config.All() {
		if argument.Contains(path) && r.Unvaried(path) != "" {
			settings[config.Pattern(path)+place.Value().GoString()] = true
		}
	}
	return settings
}

// pinIdentifier stops the variation of arguments that an identifier is made of, if it has no marker.
// Another value might be that of somebody's object.
func (r *Runner) pinIdentifier() {
	id := r.id(r.latest.Value)
	if id == "" || len(r.ids) > 1 || r.logical || r.ledger.Markers.In(id) {
		return
	}
	for path, place := range naming.Places(r.Config) {
		if text := naming.Text(place); strings.Contains(id, text) && (isPartOf(id, text) || slices.Contains(letters.FindAllString(id, -1), text)) {
			r.pinned[path[0]] = "it is not varied, as the identifier is made of it"
		}
	}
}

// brief returns a variation with the example's value for each time that a provider might wait, and that is
// much longer than the example's.
func brief(config, example *values.Tree) *values.Tree {
	for name, place := range config.Parts() {
		path := values.Path{name}
		varied, _ := time.ParseDuration(naming.Text(place))
		written, _ := time.ParseDuration(naming.Text(example.Get(path)))
		if phrases.PauseName.MatchString(name) && varied > written+time.Second {
			config = config.With(path, example.Get(path))
		}
	}
	return config
}
