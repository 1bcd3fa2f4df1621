package offline

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// maxBlindPlaces bounds the search when an error does not say what it is about.
const maxBlindPlaces = 60

// fixer proposes edits for one complaint.
type fixer struct {
	*explorer
	goal
	reading
	tree *values.Tree
}

type proposals = iter.Seq[edit]

// edits yields the likeliest edits first.
func (f fixer) edits(impatient bool) proposals {
	var order []proposals
	switch {
	case impatient || phrases.AboutPresence.MatchString(f.prose):
	case phrases.AboutConflict.MatchString(f.prose) && len(f.rivals()) > 1:
		order = []proposals{f.keepOne, f.changeMentioned, f.addMentioned}
	case phrases.AboutAbsence.MatchString(f.prose) || f.tree.Get(f.at) == nil:
		order = []proposals{f.addElements, f.addMentioned, f.changeMentioned, f.changeSuspects, f.guess}
	case len(f.rivals()) > 1 && len(phrases.Choices(f.prose)) == 0 && strings.Contains(f.prose, " when "):
		order = []proposals{f.changeMentioned, f.changeSuspects, f.addMentioned, f.keepOne}
	default:
		order = []proposals{f.addElements, f.changeSuspects, f.changeMentioned, f.addMentioned, f.keepOne, f.guess}
	}
	if !impatient {
		order = append(order, f.fallBack)
	}
	return func(yield func(edit) bool) {
		for _, propose := range append(order, f.giveUp) {
			for e := range propose {
				if !yield(e) {
					return
				}
			}
		}
	}
}

func (f fixer) isFixed(path values.Path) bool { return slices.ContainsFunc(f.fixed, path.Contains) }

func (f fixer) mayRemove(path values.Path) bool {
	return f.tree.CanRemove(path) && !f.isFixed(path) && (!f.firm || !f.wanted[path.String()])
}

func (f fixer) adding(paths ...values.Path) edit {
	return edit{name: fmt.Sprint("add ", paths), apply: func(t *values.Tree) *values.Tree {
		for _, path := range paths {
			t = f.place(t, path)
		}
		return t
	}}
}

// setting yields an edit for each value that a scalar does not have yet, and says whether to go on.
func (f fixer) setting(path values.Path, candidates []cty.Value, yield func(edit) bool) bool {
	current, ty := f.tree.Get(path), f.root.At(path).Type
	for _, v := range candidates {
		if f.isFixed(path) || ty != v.Type() && ty != cty.DynamicPseudoType || current != nil && current.Value().RawEquals(v) {
			continue
		}
		set := func(t *values.Tree) *values.Tree {
			if current != nil && t.Get(path) == nil {
				return t // another edit of this round removed it
			}
			for _, other := range within(t, f.alike) {
				if slices.Equal(path, f.at) && !f.isFixed(other) {
					t = t.Set(other, v)
				}
			}
			return f.place(t, path).Set(path, v)
		}
		if !yield(edit{"set " + path.String() + " " + v.GoString(), set, path}) {
			return false
		}
	}
	return true
}

func (f fixer) addMentioned(yield func(edit) bool) {
	absent := slices.DeleteFunc(slices.Clone(f.mentions), func(path values.Path) bool { return f.tree.Get(path) != nil })
	slices.SortFunc(absent, slices.Compare)
	for _, path := range absent {
		if !yield(f.adding(path)) {
			return
		}
	}
	if len(absent) > 1 {
		yield(f.adding(absent...))
	}
}

func (f fixer) addElements(yield func(edit) bool) {
	match := phrases.AboutCount.FindStringSubmatch(f.prose)
	if match == nil {
		return
	}
	count := map[string]int{"two": 2, "three": 3}[strings.ToLower(match[1])]
	_, _ = fmt.Sscan(match[1], &count)
	for _, path := range f.mentions {
		if sub := f.tree.Get(path); sub == nil || !sub.HasRoom() || sub.Len() >= count {
			continue
		}
		grow := func(t *values.Tree) *values.Tree {
			for grown := t; grown != nil; grown, _ = f.withAnother(t, path) {
				if t = grown; t.Get(path) == nil || t.Get(path).Len() >= count {
					break
				}
			}
			return t
		}
		if !yield(edit{name: fmt.Sprint("grow ", path, count), apply: grow}) {
			return
		}
	}
}

func (f fixer) changeSuspects(yield func(edit) bool) {
	for i, path := range f.suspects(f.tree) {
		if i == 0 {
			f.hear(path, f.prose)
		}
		current, field := f.tree.Get(path).Value(), f.root.At(path).Field
		if !ctyvalue.IsPresent(current) {
			continue
		}
		if !f.setting(path, f.unusedFirst(path, hinted(f.prose, current)), yield) || !f.setting(path, hinted(field.Description+"\n\n"+field.Name, current), yield) {
			return
		}
	}
}

// unusedFirst gives the nth element of a collection the nth choice, as elements may have to differ.
func (f fixer) unusedFirst(path values.Path, candidates []cty.Value) []cty.Value {
	choices := phrases.Choices(f.prose)
	for _, key := range slices.Backward(path) {
		if n, err := strconv.Atoi(key); err == nil && n > 0 && n < len(choices) {
			return append(stringValues(choices[n]), candidates...)
		}
	}
	return candidates
}

// changeMentioned is for rules such as "a may be set only when b is x".
func (f fixer) changeMentioned(yield func(edit) bool) {
	for _, path := range f.mentions {
		shape := f.root.At(path)
		if !shape.IsScalar() || len(f.mentions) == 1 || slices.Equal(path, f.at) && f.wanted[path.String()] {
			continue
		}
		choices := f.choices(path)
		words := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.Contains(f.prose, choice) })
		if len(choices) == 0 {
			words = slices.DeleteFunc(comparands(f.prose), func(word string) bool { return resolve(f.tree, f.at, []string{word}) != nil })
		}
		words = append(words, choices[:min(len(choices), 4)]...)
		if !f.setting(path, slices.Concat(stringValues(words...), numberValues(numbersIn(f.prose)...), fallbacks(cty.Bool)), yield) {
			return
		}
	}
}

// guess is for an error that names nothing to add: it adds each field near it, and changes each choice.
func (f fixer) guess(yield func(edit) bool) {
	inside := f.tree.Get(f.at)
	if inside == nil || inside.IsScalar() || inside.Size() > maxBlindPlaces {
		return
	}
	for _, path := range absentFields(f.tree, f.at) {
		if !yield(f.adding(path)) {
			return
		}
	}
	for inner, sub := range inside.All() {
		if path := slices.Concat(f.at, inner); sub.IsScalar() {
			if !f.setting(path, slices.Concat(stringValues(f.choices(path)...), fallbacks(sub.Type)[:2]), yield) {
				return
			}
		}
	}
}

func (f fixer) fallBack(yield func(edit) bool) {
	suspects := f.suspects(f.tree)
	for _, path := range suspects {
		if !f.setting(path, fallbacks(f.root.At(path).Type)[:2], yield) {
			return
		}
	}
	for _, path := range suspects {
		if !f.setting(path, fallbacks(f.root.At(path).Type), yield) {
			return
		}
	}
}

// absentFields returns fields that are not set, of the objects at or inside a place, deepest first.
func absentFields(t *values.Tree, at values.Path) []values.Path {
	var absent []values.Path
	sub := t.Get(at)
	for key := range sub.Parts() {
		absent = append(absent, absentFields(t, at.Child(key))...)
	}
	if sub.Type.IsObjectType() && !sub.IsOpaque() {
		for _, key := range sub.Keys() {
			if sub.Get(values.Path{key}) == nil {
				absent = append(absent, at.Child(key))
			}
		}
	}
	return absent[:min(len(absent), maxBlindPlaces)]
}
