package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Kind says how likely a user is to write a variation, and so what to expect of it.
type Kind uint8

// The kinds.
const (
	Ordinary Kind = iota // an edit that users make: a part removed, another order, another spelling
	Invented             // a value that is valid, and that few would write
	Zero                 // the empty string or collection, or the number zero
	Extreme              // a value that a validator may pass and an API refuse
)

// Variation is a configuration with one place changed.
type Variation struct {
	Config *values.Tree
	Kind   Kind
}

// Variations returns the changes to a place that need no search for a valid value. Many may be invalid.
func (g *Generator) Variations(t *values.Tree, path values.Path) []Variation {
	place := t.Get(path)
	var all []Variation
	add := func(kind Kind, places ...*values.Tree) {
		for _, other := range places {
			if other == nil || !other.Equal(place) {
				all = append(all, Variation{t.With(path, other), kind})
			}
		}
	}
	set := func(kind Kind, candidates []cty.Value) {
		for _, v := range candidates {
			add(kind, values.From(place.Shape, v))
		}
	}
	if t.CanRemove(path) {
		add(Ordinary, nil)
	}
	switch v := place.Value(); {
	case place.Object != nil:
		add(Ordinary, Minimal(place))
	case place.IsCollection() && !place.IsBlock():
		add(Zero, values.Empty(place.Shape))
	case ctyvalue.IsPlain(v, cty.Number):
		set(Zero, Numbers(0))
		set(Extreme, g.extremes(t, path))
	case ctyvalue.IsPlain(v, cty.String):
		set(Zero, Strings(""))
		set(Extreme, g.extremes(t, path))
		set(Ordinary, Strings(g.respellings(t, path)...))
		if layouts(v.AsString()) == nil && !g.isFixed(t, path) {
			set(Invented, Strings(otherCase(v.AsString())...))
		}
	}
	if place.IsCollection() && place.Len() > 0 {
		keys := place.PartKeys()
		first, last := keys[:1], keys[len(keys)-1:]
		add(Ordinary, Reversed(place))
		if len(keys) > 1 {
			add(Ordinary, place.Without(first), place.Without(last))
		}
		if place.HasRoom() && !place.Type.IsSetType() {
			add(Invented, WithLastTwice(place))
		}
		for _, key := range otherCase(keys[0]) {
			if place.IsMap() && !slices.Contains(keys, key) {
				add(Invented, place.With(first, nil).With(values.Path{key}, place.Get(first)))
			}
		}
		add(Extreme, crowded(place))
	}
	return all
}

// Reversed returns a list in the opposite order, and anything else as it is.
func Reversed(t *values.Tree) *values.Tree {
	if !t.IsCollection() || t.IsMap() || t.Type.IsSetType() {
		return t
	}
	keys, reversed := t.PartKeys(), t
	for i, key := range keys {
		reversed = reversed.With(values.Path{key}, t.Get(values.Path{keys[len(keys)-1-i]}))
	}
	return reversed
}

// Minimal returns an object without its optional fields, at any depth.
func Minimal(t *values.Tree) *values.Tree {
	isElement := func(path values.Path) bool { return t.Get(path.Parent()).IsCollection() }
	return t.Without(slices.DeleteFunc(t.Below(nil), isElement)...)
}

// crowded returns a collection of strings with more elements than many an API takes, and any other as it is.
func crowded(t *values.Tree) *values.Tree {
	const count = 51
	first := t.Get(t.PartKeys()[:1])
	for first.Type == cty.String && t.Len() < count {
		t = t.Set(values.Path{t.FreeKey()}, cty.StringVal("n"+strconv.Itoa(t.Len())+ctyvalue.Text(first.Value())))
	}
	return t
}

// extremes returns values for a number or a string that are meant to make a create fail.
func (g *Generator) extremes(t *values.Tree, path values.Path) []cty.Value {
	place := t.Get(path)
	isNumber, description := place.Value().Type() == cty.Number, place.Field.Description
	var all []cty.Value
	switch {
	case isNumber && phrases.EffortName.MatchString(place.Field.Name):
		return Numbers(-1) // the provider would do that much work itself
	case isNumber:
		// A size that is absurd is refused, where one that is merely large would be billed.
		all = Numbers(-1, 1_000_001)
		stated := numbersIn(description)
		for _, n := range stated[:min(len(stated), 2)] {
			all = append(all, Numbers(n+1)...)
		}
	default:
		// A description often quotes what the API refuses, such as a reserved name. A path is never tried.
		quoted := slices.DeleteFunc(phrases.Quoted(description), func(text string) bool {
			return strings.ContainsAny(text, `/\`) || slices.Contains(phrases.Choices(description), text)
		})
		all = Strings(append([]string{"plumb invalid!", strings.Repeat("plumb", 220)}, quoted[:min(len(quoted), 3)]...)...)
	}
	// A validator's limit may lie beyond the API's, so a value that it refuses gives way to the largest that it names.
	for i, v := range all {
		for _, p := range g.try(t.Set(path, v)) {
			sizes := slices.Sorted(slices.Values(numbersIn(p.Text())))
			limits := Numbers(sizes...)
			if !isNumber {
				limits = Strings(resized("plumb", sizes)...)
			}
			for _, limit := range limits {
				if g.valid(t.Set(path, limit)) {
					all[i] = limit
				}
			}
		}
	}
	return all
}
