package trial

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/vary"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// This file decides what a variation may change. The ledger refuses a write that it finds unsafe all the same.

// Rename makes Config the example with names of the check's own, in a style.
func (l *Lab) Rename(ctx context.Context, style naming.Style) {
	if l.Kind != finding.Resource {
		return
	}
	example := vary.Destroyable(l.written)
	if len(l.Validate(ctx, example)) > 0 {
		example = l.written
	}
	isDependency := func(path values.Path) bool { return l.IsReference(example, path) || l.ledger.IsOwn(example.Get(path)) }
	l.Config = naming.Assign(naming.Request{
		Type: l.Type, Config: example, Style: style, Fixed: isDependency,
		Valid: func(config *values.Tree) bool { return len(l.Validate(ctx, config)) == 0 },
	})
	// A name that is made from the identifier of a dependency is still the object's own.
	if path := (values.Path{"name"}); style == naming.Everywhere && l.IsReference(example, path) && example.Get(path).Type == cty.String && !l.Owns(ctyvalue.Text(example.Get(path).Value())) {
		if marked := l.Extend(l.Config, path, naming.Placeholder); len(l.Validate(ctx, marked)) == 0 {
			l.Config = marked
		}
	}
	l.ledger.NoteRenamed(l.Type, example, l.Config)
	l.noteOrdinary(l.Config)

	var names, others, parents, optionalParents []values.Path
	for _, path := range naming.Places(l.Config) {
		switch place := l.Config.Get(path); {
		case isDependency(path) && place.Field.Required:
			parents = append(parents, path)
		case isDependency(path):
			optionalParents = append(optionalParents, path)
		case naming.IsName(l.Type, place.Field) || pointer.MatchString(place.Field.Name):
			names = append(names, path) // its own, or that of an existing object which the example chose
		case naming.HasPlaceholder(ctyvalue.Text(place.Value())):
			others = append(others, path)
		}
	}
	l.names, l.marked = slices.Concat(names, parents), others
	if !slices.ContainsFunc(names, func(path values.Path) bool { return naming.HasPlaceholder(ctyvalue.Text(l.Config.Get(path).Value())) }) {
		l.names, l.marked = slices.Concat(l.names, others, optionalParents), nil
	}
}

// ownNames returns the places at which each lifecycle has its own marker.
func (l *Lab) ownNames() []values.Path {
	return slices.DeleteFunc(slices.Concat(l.names, l.marked), func(path values.Path) bool {
		return !naming.HasPlaceholder(ctyvalue.Text(l.Config.Get(path).Value()))
	})
}

var pointer = regexp.MustCompile(`_id$`)

// Objection says why the ledger refused the last create, if it did, and whether that is reason enough to skip the type.
func (l *Lab) Objection() (reason string, final bool) { return l.ledger.Objection() }

// Unvaried says why a place keeps the example's value, or returns "".
func (l *Lab) Unvaried(path values.Path) string {
	if l.Kind != finding.Resource || len(path) == 0 {
		return ""
	}
	for n := range path {
		if vary.ChangesDestroy(l.root.At(path[:n+1]).Field) {
			return "it is not varied, as it changes what a destroy does"
		}
	}
	return l.pinned[path[0]]
}

// Confine returns a variation whose names are still the check's own, and that a destroy still removes.
func (l *Lab) Confine(ctx context.Context, config *values.Tree) *values.Tree {
	if l.Kind != finding.Resource {
		return config
	}
	if !l.detectsGone { // with no API to store a duration, the provider may wait that long itself
		config = vary.Brief(config, l.Config)
	}
	for _, path := range naming.Places(config) {
		added := l.Config.Get(path) == nil && naming.IsName(l.Type, config.Get(path).Field) && config.Get(path).Type == cty.String
		if added || slices.ContainsFunc(l.marked, path.Contains) {
			config, _ = l.mark(ctx, config, path)
		}
	}
	for _, path := range l.names {
		own, marked := l.Config.Get(path), false
		if name := config.Get(path); name != nil && name.Value().RawEquals(own.Value()) {
			continue
		}
		if config.Get(path) != nil && l.hasMarker(own) {
			config, marked = l.mark(ctx, config, path)
		}
		if !marked {
			config = config.With(path, own)
		}
	}
	for _, name := range l.root.Keys() {
		config = l.withoutUnvaried(config, values.Path{name})
	}
	return config
}

func (l *Lab) hasMarker(place *values.Tree) bool {
	text := ctyvalue.Text(place.Value())
	return naming.HasPlaceholder(text) || l.ledger.Markers.In(text)
}

// mark puts a marker in a string, and reports whether it has one.
func (l *Lab) mark(ctx context.Context, config *values.Tree, path values.Path) (*values.Tree, bool) {
	place := config.Get(path)
	if l.hasMarker(place) || ctyvalue.Text(place.Value()) == "" {
		return config, l.hasMarker(place)
	}
	for _, text := range naming.Marked(place) {
		if marked := config.Set(path, text); len(l.Validate(ctx, marked)) == 0 {
			return marked, true
		}
	}
	return config, false
}

// withoutUnvaried undoes a variation's changes to the places in an argument that are not varied.
func (l *Lab) withoutUnvaried(config *values.Tree, argument values.Path) *values.Tree {
	unvaried := func(t *values.Tree) (settings []string) {
		for path, place := range t.All() {
			if argument.Contains(path) && l.Unvaried(path) != "" {
				settings = append(settings, t.Pattern(path)+place.Value().GoString())
			}
		}
		slices.Sort(settings)
		return slices.Compact(settings)
	}
	if slices.Equal(unvaried(config), unvaried(l.Config)) {
		return config
	}
	// Within a block, the other changes can mostly stay.
	for path := range l.Config.All() {
		if argument.Contains(path) && l.Unvaried(path) != "" && config.Get(path.Parent()) != nil {
			config = config.With(path, l.Config.Get(path))
		}
	}
	if slices.Equal(unvaried(config), unvaried(l.Config)) {
		return config
	}
	return config.With(argument, l.Config.Get(argument))
}

// pinIdentifier stops the variation of arguments that an identifier is made of, if it has no marker.
// Another value might be that of somebody's object.
func (l *Lab) pinIdentifier() {
	id := l.id(l.latest.Value)
	if id == "" || len(l.ids) > 1 || l.logical || l.ledger.Markers.In(id) {
		return
	}
	for _, path := range naming.Places(l.Config) {
		if text := ctyvalue.Text(l.Config.Get(path).Value()); strings.Contains(id, text) && (isPartOf(id, text) || slices.Contains(letters.FindAllString(id, -1), text)) {
			l.pinned[path[0]] = "it is not varied, as the identifier is made of it"
		}
	}
}

// mostLeavingVariations bounds the objects that a type may leave while its check goes on.
const mostLeavingVariations = 3

// avoidVariation goes on after a lifecycle has left an object, if the example itself leaves none. What the
// lifecycle varied is not varied again.
func (r *run) avoidVariation() {
	if r.left == "" {
		return
	}
	culprits := r.variedArguments()
	r.leavingVariations++
	if r.control == nil || r.deletes.fails || len(culprits) == 0 || r.leavingVariations > mostLeavingVariations {
		r.provider.trouble = cmp.Or(r.provider.trouble, r.left)
		return
	}
	for _, name := range culprits {
		r.pinned[name] = "it is not varied, as a destroy left an object that had another value"
	}
	r.left = ""
	r.Warnings = append(r.Warnings, fmt.Sprintf("%s: a destroy left an object with another value for %s, which was not varied again.", r.Type, strings.Join(culprits, ", ")))
}

// variedArguments returns those in which a stage differs from the example: only the focus, if that is one.
func (r *run) variedArguments() []string {
	varied := slices.DeleteFunc(r.root.Keys(), func(name string) bool {
		f := r.root.Object.Field(name)
		differs := func(s Stage) bool { return !f.In(s.Config.Value()).RawEquals(f.In(r.Config.Value())) }
		return !slices.ContainsFunc(r.unnamed, differs)
	})
	if focus := (difference{path: r.Focus}).top(); slices.Contains(varied, focus) {
		return []string{focus}
	}
	return varied
}
