package vary

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// Keys returns those of a tree's parts, in order.
func Keys(t *values.Tree) (keys []string) {
	for key := range t.Parts() {
		keys = append(keys, key)
	}
	return keys
}

func isList(t *values.Tree) bool { return t.IsCollection() && !t.IsMap() && !t.Type.IsSetType() }

// Reversed returns a list in the opposite order, and anything else as it is.
func Reversed(t *values.Tree) *values.Tree {
	keys, reversed := Keys(t), t
	for i, key := range keys {
		if isList(t) {
			reversed = reversed.With(values.Path{key}, t.Get(values.Path{keys[len(keys)-1-i]}))
		}
	}
	return reversed
}

// Rearranged returns a collection reordered, with an element twice, with one fewer, and with its keys in other case.
func Rearranged(t *values.Tree) (all []*values.Tree) {
	keys := Keys(t)
	if !t.IsCollection() || len(keys) == 0 {
		return nil
	}
	first, last := values.Path{keys[0]}, values.Path{keys[len(keys)-1]}
	all = append(all, Reversed(t))
	if t.HasRoom() && !t.Type.IsSetType() {
		all = append(all, t.With(values.Path{t.FreeKey()}, t.Get(last))) // side by side, as some APIs merge only neighbours
	}
	if len(keys) > 1 && t.CanRemove(first) {
		all = append(all, t.With(first, nil), t.With(last, nil))
	}
	for _, other := range []string{strings.ToUpper(keys[0]), strings.ToLower(keys[0])} {
		if t.IsMap() && !slices.Contains(keys, other) {
			all = append(all, t.With(first, nil).With(values.Path{other}, t.Get(first)))
		}
	}
	return all
}

// crowd is more elements than many an API takes.
const crowd = 51

// Crowded returns a collection of strings with very many, or nil for any other tree.
func Crowded(t *values.Tree) *values.Tree {
	if !t.Type.IsCollectionType() || t.Type.ElementType() != cty.String || t.Len() == 0 {
		return nil
	}
	first := t.Get(Keys(t)[:1]).Value()
	for !first.IsNull() && t.Len() < crowd {
		t = t.Set(values.Path{t.FreeKey()}, cty.StringVal("n"+strconv.Itoa(t.Len())+first.AsString()))
	}
	return t
}

// Minimal returns an object without its optional fields, at any depth.
func Minimal(t *values.Tree) *values.Tree {
	minimal := t
	for path := range t.All() {
		if minimal.CanRemove(path) && !minimal.Get(path.Parent()).IsCollection() {
			minimal = minimal.With(path, nil)
		}
	}
	return minimal
}
