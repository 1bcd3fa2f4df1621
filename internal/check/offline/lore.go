package offline

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// lore is what has been learnt about the values of one subject. Nothing is shared between
// subjects, so that results do not depend on their order.
type lore struct {
	root     values.Shape
	accepted map[string][]cty.Value // by pattern
	byName   map[string]cty.Value   // for a field that has not been tried, from another of its name
	listed   map[string][]string    // by pattern, the choices that errors have listed
}

func newLore(root values.Shape) *lore {
	return &lore{root: root, accepted: map[string][]cty.Value{}, byName: map[string]cty.Value{}, listed: map[string][]string{}}
}

const maxAccepted = 8

// learn notes the scalars of a valid configuration.
func (l *lore) learn(t *values.Tree) {
	for path, sub := range t.All() {
		if !sub.IsScalar() || !ctyvalue.IsPresent(sub.Value()) {
			continue
		}
		pattern := l.root.Pattern(path)
		if known := l.accepted[pattern]; len(known) < maxAccepted && !slices.ContainsFunc(known, sub.Value().RawEquals) {
			l.accepted[pattern] = append(known, sub.Value())
		}
		if _, seen := l.byName[sub.Field.Name]; !seen {
			l.byName[sub.Field.Name] = sub.Value()
		}
	}
}

// hear notes the choices that a complaint lists for a scalar.
func (l *lore) hear(path values.Path, text string) {
	if pattern := l.root.Pattern(path); l.listed[pattern] == nil {
		l.listed[pattern] = phrases.Choices(text)
	}
}

// choices returns the values that errors or the description list for a string.
func (l *lore) choices(path values.Path) []string {
	return slices.Concat(l.listed[l.root.Pattern(path)], phrases.Choices(l.root.At(path).Field.Description))
}

// fresh returns the best guess at a small, valid value for a place.
func (l *lore) fresh(path values.Path) *values.Tree {
	t := values.Sample(l.root.At(path), 0)
	if t.IsScalar() {
		return l.improve(path, t)
	}
	for inner, sub := range t.All() {
		if sub.IsScalar() {
			t = t.With(inner, l.improve(slices.Concat(path, inner), sub))
		}
	}
	return t
}

func (l *lore) improve(path values.Path, guess *values.Tree) *values.Tree {
	if known := l.accepted[l.root.Pattern(path)]; len(known) > 0 {
		return values.From(guess.Shape, known[0])
	}
	if v, seen := l.byName[guess.Field.Name]; seen && v.Type() == guess.Type && guess.Field.Description == "" {
		return values.From(guess.Shape, v)
	}
	return guess
}

// place returns the configuration with a place set, and those around it.
func (l *lore) place(t *values.Tree, path values.Path) *values.Tree {
	for n := 1; n <= len(path); n++ {
		if sub := t.Get(path[:n]); sub == nil || sub.IsOpaque() && !ctyvalue.IsPresent(sub.Value()) {
			t = t.With(path[:n], l.fresh(path[:n]))
		}
	}
	return t
}

// withAnother returns the configuration with one more element in a collection, like its first but
// with other scalars, and the element's path. It returns nil where Terraform would allow no more.
func (l *lore) withAnother(t *values.Tree, path values.Path) (*values.Tree, values.Path) {
	collection := t.Get(path)
	if collection == nil || !collection.HasRoom() {
		return nil, nil
	}
	added := path.Child(collection.FreeKey())
	t = l.place(t, added)
	for _, first := range collection.Parts() {
		t = t.With(added, first)
		break
	}
	for inner, sub := range t.All() {
		if added.Contains(inner) && sub.IsScalar() && ctyvalue.IsPresent(sub.Value()) {
			t = t.Set(inner, l.variant(inner, sub.Value(), collection.Len()))
		}
	}
	return t, added
}

// variant returns the nth value that differs from v and is likely to be as valid.
func (l *lore) variant(path values.Path, v cty.Value, n int) cty.Value {
	switch v.Type() {
	case cty.Number:
		return v.Add(cty.NumberIntVal(int64(n)))
	case cty.String:
		choices := l.choices(path)
		if i := slices.Index(choices, v.AsString()); i >= 0 {
			return cty.StringVal(choices[(i+n)%len(choices)])
		}
		return cty.StringVal(v.AsString() + string(rune('0'+n%10)))
	}
	return v
}
