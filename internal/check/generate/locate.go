package generate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// located is a problem, as the places of a configuration that it is about.
type located struct {
	tree     *values.Tree
	text     string        // without the set elements that the framework prints in paths
	at       values.Path   // the place at fault, as nearly as can be told
	alike    []values.Path // other scalars that cannot be told from at
	mentions []values.Path // at, and the other places that the text names
}

var (
	setElement = regexp.MustCompile(`\[Value\(.*?\)\]`)
	reference  = regexp.MustCompile(`[a-z_][a-z0-9_]*(?:\.[a-z0-9_*]+|\[[^\]\s]*\])*`) // such as rule.0.name or rule[0].name
	stepText   = regexp.MustCompile(`[^.\[\]"]+`)
)

func locate(t *values.Tree, p Problem) located {
	l := located{tree: t, text: setElement.ReplaceAllString(p.Text(), "[*]")}
	if p.Severity >= Crashed || p.Culprit != nil {
		l.text, l.at = p.Crash.Message, p.Culprit
		l.mention(l.at)
		return l
	}
	l.at, _ = Follow(t, nil, p.Path)
	lower := strings.ToLower(l.text)
	var references [][]string
	for _, text := range reference.FindAllString(lower, -1) {
		steps := stepText.FindAllString(text, -1)
		references = append(references, steps)
		// The path stops at a set, but the text often has all of it.
		if path, _ := Follow(t, nil, steps); len(steps) > 1 && t.At(l.at).Type.IsSetType() && l.at.Contains(path) {
			l.at = path
		}
	}
	if match := phrases.LegacyRefusal.FindStringSubmatch(l.text); match != nil {
		l.findLegacy(match[1])
	}
	l.mention(l.at)
	scopes := l.scopes()
	for _, steps := range references {
		for _, scope := range scopes {
			if path, whole := Follow(t, scope, steps); whole {
				l.mention(path)
				break
			}
		}
	}
	// Prose has "access key" for access_key.
	for _, scope := range scopes {
		for _, name := range t.At(scope).Keys() {
			if strings.Contains(name, "_") && strings.Contains(lower, strings.ReplaceAll(name, "_", " ")) {
				l.mention(scope.Child(name))
			}
		}
	}
	return l
}

func (l *located) mention(path values.Path) {
	if len(path) > 0 && !slices.ContainsFunc(l.mentions, path.Equal) {
		l.mentions = append(l.mentions, path)
	}
}

// findLegacy finds the attribute that one of SDKv2's validators names. The error's own path stops at a
// set or, deep in a schema, leads to a neighbour, and the numbers of a set's elements are its own. So it
// takes the nearest scalars of that name, and prefers those whose value the text quotes.
func (l *located) findLegacy(reference string) {
	steps := strings.Split(reference, ".")
	if path, whole := Follow(l.tree, nil, steps); whole && len(path) > 1 {
		l.at = path
	}
	var named, quoted []values.Path
	for path, place := range l.tree.All() {
		if !place.IsScalar() || place.Field.Name != steps[len(steps)-1] {
			continue
		}
		named = append(named, path)
		if strings.Contains(l.text, "got "+ctyvalue.Text(place.Value())) {
			quoted = append(quoted, path)
		}
	}
	if len(quoted) > 0 {
		named = quoted
	} else if len(steps) > 1 {
		return
	}
	for scope := l.at; len(named) > 0; scope = scope.Parent() {
		near := slices.DeleteFunc(slices.Clone(named), func(path values.Path) bool { return !scope.Contains(path) })
		if len(near) > 0 {
			l.at, l.alike = near[0], near[1:]
			return
		}
	}
}

// scopes returns the objects in which a name in the text is looked up: the one at the place, those
// around it from the inside out, and those inside it if they are few.
func (l *located) scopes() []values.Path {
	var scopes []values.Path
	innermost := l.at
	if shape := l.tree.At(l.at); shape.IsCollection() {
		innermost = l.at.Child(elementKey(l.tree.Get(l.at), shape, ""))
	}
	for n := len(innermost); n >= 0; n-- {
		scopes = append(scopes, innermost[:n])
	}
	if l.tree.Sets(l.at) && l.tree.Get(l.at).Size() <= MaxBlind {
		scopes = append(scopes, l.tree.Below(l.at)...)
	}
	return slices.DeleteFunc(scopes, func(path values.Path) bool { return !l.tree.Sets(path) || !l.tree.At(path).Type.IsObjectType() })
}

// Follow goes from a place along the steps of a path in an error, as far as the schema has them, and
// says whether that was all. The step for an element may be missing, as in rule.name.
func Follow(t *values.Tree, from values.Path, steps []string) (values.Path, bool) {
	path, shape := from, t.At(from)
	for len(steps) > 0 {
		key := steps[0]
		if shape.IsCollection() {
			key = elementKey(t.Get(path), shape, key)
		} else if !shape.Has(key) {
			return path, false
		}
		path, shape = path.Child(key), shape.Child(key)
		if key == steps[0] || !shape.Has(steps[0]) {
			steps = steps[1:]
		}
	}
	return path, true
}

// elementKey returns the element that a step selects. A set has no order, so there, and for a step
// that selects none, it is the element that was added last.
func elementKey(collection *values.Tree, shape values.Shape, step string) string {
	switch {
	case collection == nil || collection.Len() == 0:
		return shape.ElementKey(0)
	case !shape.Type.IsSetType() && collection.Sets(values.Path{step}):
		return step
	}
	return collection.PartKeys()[collection.Len()-1]
}

const maxSuspects = 4

// suspects returns the scalars that the problem may be refusing: first those that it names, then
// those whose value it quotes or whose name shares a word with it, then others at its place.
func (l *located) suspects() []values.Path {
	var named, echoed, rest []values.Path
	lower := strings.ToLower(l.text)
	inText := func(word string) bool { return len(word) > 3 && strings.Contains(lower, strings.ToLower(word)) }
	for _, mention := range l.mentions {
		if !l.tree.Sets(mention) || !l.at.Contains(mention) {
			continue
		}
		for _, path := range scalars(l.tree, mention) {
			switch place := l.tree.Get(path); {
			case path.Equal(mention):
				named = append(named, path)
			case inText(ctyvalue.Text(place.Value())) || slices.ContainsFunc(strings.Split(place.Field.Name, "_"), inText):
				echoed = append(echoed, path)
			default:
				rest = append(rest, path)
			}
		}
	}
	all := slices.Concat(named, echoed, rest)
	return all[:min(len(all), maxSuspects)]
}

// conflicting returns the mentioned places that are set, other than those that hold another.
func (l *located) conflicting() []values.Path {
	set := slices.DeleteFunc(slices.Clone(l.mentions), func(path values.Path) bool { return !l.tree.Sets(path) })
	return slices.DeleteFunc(slices.Clone(set), func(path values.Path) bool {
		return slices.ContainsFunc(set, func(other values.Path) bool { return len(other) > len(path) && path.Contains(other) })
	})
}
