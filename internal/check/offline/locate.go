package offline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// reading is a complaint, with the places of a configuration that it is about.
type reading struct {
	complaint
	prose    string        // the text, without the set elements that the framework prints in paths
	at       values.Path   // the place at fault, as nearly as can be told
	alike    []values.Path // other scalars that cannot be told from at
	mentions []values.Path // at, and the other places that the text names
}

var (
	setElement = regexp.MustCompile(`\[Value\(.*?\)\]`)
	reference  = regexp.MustCompile(`[a-z_][a-z0-9_]*(?:\.[a-z0-9_*]+|\[[^\]\s]*\])*`)
	stepText   = regexp.MustCompile(`[^.\[\]"]+`)
)

func read(t *values.Tree, c complaint) reading {
	r := reading{complaint: c, prose: setElement.ReplaceAllString(c.text(), "[*]")}
	r.at, _ = follow(t, nil, c.steps)
	lower := strings.ToLower(r.prose)
	var references [][]string
	for _, text := range reference.FindAllString(lower, -1) {
		references = append(references, stepText.FindAllString(text, -1))
	}
	// The path stops at a set, but the text often has all of it.
	for _, steps := range references {
		if len(steps) > 1 && t.At(r.at).Type.IsSetType() {
			if path, _ := follow(t, nil, steps); r.at.Contains(path) {
				r.at = path
			}
		}
	}
	if match := phrases.LegacyRefusal.FindStringSubmatch(r.prose); match != nil {
		if path, whole := follow(t, nil, strings.Split(match[1], ".")); whole && len(path) > 1 {
			r.at = path
		} else {
			r.narrow(t, match[1])
		}
	}
	if len(r.at) > 0 {
		r.mentions = append(r.mentions, r.at)
	}
	for _, steps := range references {
		r.mention(resolve(t, r.at, steps))
	}
	for scope := range scopes(t, r.at) {
		for _, name := range t.At(scope).Keys() {
			if strings.Contains(name, "_") && strings.Contains(lower, strings.ReplaceAll(name, "_", " ")) {
				r.mention(scope.Child(name))
			}
		}
	}
	return r
}

// narrow finds the scalars of a name that hold the refused value. It is for SDKv2's validators that
// give a bare name, beside a path that stops at a set or, deep in a schema, leads to a neighbour.
func (r *reading) narrow(t *values.Tree, name string) {
	if sub := t.Get(r.at); sub != nil && sub.IsScalar() && sub.Field.Name == name && r.quotes(sub) {
		return
	}
	var named, quoted []values.Path
	for path, sub := range t.All() {
		if sub.IsScalar() && sub.Field.Name == name {
			if named = append(named, path); r.quotes(sub) {
				quoted = append(quoted, path)
			}
		}
	}
	if len(quoted) > 0 {
		named = quoted
	}
	for scope := r.at; len(named) > 0; scope = scope.Parent() {
		if near := slices.DeleteFunc(slices.Clone(named), func(path values.Path) bool { return !scope.Contains(path) }); len(near) > 0 {
			r.at, r.alike = near[0], near[1:]
			return
		}
	}
}

func (r *reading) quotes(scalar *values.Tree) bool {
	return strings.Contains(r.prose, "got "+strings.Trim(describe(scalar), `"`))
}

func (r *reading) mention(path values.Path) {
	if len(path) > 0 && !slices.ContainsFunc(r.mentions, func(p values.Path) bool { return slices.Equal(p, path) }) {
		r.mentions = append(r.mentions, path)
	}
}

// follow goes from a place along steps, as far as the schema has them, and says whether that was all.
func follow(t *values.Tree, from values.Path, steps []string) (values.Path, bool) {
	path, shape := from, t.At(from)
	for len(steps) > 0 {
		key := steps[0]
		switch {
		case shape.IsCollection():
			key = elementKey(t.Get(path), shape, key)
			if shape.IsMap() && key == steps[0] || !shape.Child(key).Has(steps[0]) {
				steps = steps[1:]
			}
		case shape.Has(key):
			steps = steps[1:]
		default:
			return path, false
		}
		path, shape = path.Child(key), shape.Child(key)
	}
	return path, true
}

// elementKey returns the element that a step selects or, failing that, the one that was added last.
func elementKey(collection *values.Tree, shape values.Shape, step string) string {
	last, position := shape.ElementKey(0), 0
	if collection == nil {
		return last
	}
	for key := range collection.Parts() {
		if shape.IsMap() && key == step || shape.Type.IsListType() && strconv.Itoa(position) == step {
			return key
		}
		last, position = key, position+1
	}
	return last
}

// scopes yields the objects in which a name is looked up: those at a place, then those around it.
func scopes(t *values.Tree, at values.Path) func(func(values.Path) bool) {
	return func(yield func(values.Path) bool) {
		if shape := t.At(at); shape.IsCollection() {
			at = at.Child(elementKey(t.Get(at), shape, ""))
		}
		for n := len(at); n >= 0; n-- {
			if t.Get(at[:n]) != nil && t.At(at[:n]).Type.IsObjectType() && !yield(at[:n]) {
				return
			}
		}
	}
}

// resolve returns the place that a reference in the text of a complaint about at means, or nil.
func resolve(t *values.Tree, at values.Path, steps []string) values.Path {
	if len(steps) > 1 {
		if path, whole := follow(t, nil, steps); whole {
			return path
		}
	}
	for scope := range scopes(t, at) {
		if path, whole := follow(t, scope, steps); whole {
			return path
		}
	}
	inside := t.Get(at)
	if inside == nil || inside.Size() > maxBlindPlaces {
		return nil
	}
	for path, sub := range inside.All() {
		if sub.Has(steps[0]) {
			found, _ := follow(t, slices.Concat(at, path), steps)
			return found
		}
	}
	return nil
}

// suspects returns the scalars that the complaint may be refusing, the likeliest first.
func (r reading) suspects(t *values.Tree) []values.Path {
	var named, quoted, rest []values.Path
	for i, mention := range r.mentions {
		sub := t.Get(mention)
		if sub == nil || i > 0 && !r.at.Contains(mention) {
			continue
		}
		if sub.IsScalar() {
			named = append(named, mention)
			continue
		}
		for path, inner := range sub.All() {
			switch v := inner; {
			case !v.IsScalar():
			case v.Type == cty.String && ctyvalue.IsPresent(v.Value()) && strings.Contains(r.prose, v.Value().AsString()),
				slices.ContainsFunc(strings.Split(v.Field.Name, "_"), func(word string) bool { return len(word) > 3 && r.isAbout(word) }):
				quoted = append(quoted, slices.Concat(mention, path))
			default:
				rest = append(rest, slices.Concat(mention, path))
			}
		}
	}
	all := slices.Concat(named, quoted, rest)
	return all[:min(len(all), maxSuspects)]
}

const maxSuspects = 4
