package offline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// rivals returns the mentioned places that are set, other than those that hold another.
func (f fixer) rivals() []values.Path {
	return slices.DeleteFunc(slices.Clone(f.mentions), func(path values.Path) bool {
		return f.tree.Get(path) == nil || slices.ContainsFunc(f.mentions, func(other values.Path) bool {
			return len(other) > len(path) && path.Contains(other) && f.tree.Get(other) != nil
		})
	})
}

func removing(paths ...values.Path) edit {
	return edit{name: fmt.Sprint("remove ", paths), apply: func(t *values.Tree) *values.Tree {
		for _, path := range paths {
			if t.CanRemove(path) {
				t = t.With(path, nil)
			}
		}
		return t
	}}
}

// keepOne ranks rivals alike for every complaint, so that the edits of one round agree.
func (f fixer) keepOne(yield func(edit) bool) {
	rivals := f.rivals()
	if len(rivals) < 2 {
		return
	}
	for i, path := range rivals {
		rivals[i] = f.removableAround(path, func(around values.Path) bool {
			return !slices.ContainsFunc(rivals, func(other values.Path) bool { return !path.Contains(other) && around.Contains(other) })
		})
	}
	rank := func(path values.Path) int {
		return slices.Index([]bool{!f.mayRemove(path), f.wanted[path.String()], true}, true)
	}
	slices.SortFunc(rivals, func(a, b values.Path) int { return cmp.Or(rank(a)-rank(b), slices.Compare(a, b)) })
	losers := slices.DeleteFunc(rivals[1:], func(path values.Path) bool { return !f.mayRemove(path) })
	if len(losers) > 0 {
		yield(removing(losers...))
	}
}

// removableAround returns the smallest allowed place around path whose removal leaves no empty
// collection, or path if there is none.
func (f fixer) removableAround(path values.Path, allowed func(values.Path) bool) values.Path {
	for around := path; len(around) > 0 && allowed(around); around = around.Parent() {
		if parent := f.tree.Get(around.Parent()); f.mayRemove(around) && (!parent.IsCollection() || parent.Len() > 1) {
			return around
		}
	}
	return path
}

func (f fixer) giveUp(yield func(edit) bool) {
	for _, path := range f.mentions {
		var lost []values.Path
		for _, path := range append([]values.Path{path}, f.alike...) {
			if around := f.removableAround(path, func(values.Path) bool { return true }); f.mayRemove(around) {
				lost = append(lost, around)
			}
		}
		e := removing(lost...)
		remember := func(t *values.Tree) *values.Tree {
			for _, path := range lost {
				f.stubborn[path.String()] = true
			}
			return e.apply(t)
		}
		if len(lost) > 0 && !yield(edit{name: e.name, apply: remember}) {
			return
		}
	}
}
