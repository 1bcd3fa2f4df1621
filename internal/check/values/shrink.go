package values

// Shrink returns a configuration of which holds is still true, and from which no optional field and
// no element, other than the place keep, can be removed without making it false. holds must be true of t.
// It is given only configurations that fit the schema; to stop early, it can answer false from then on.
func (t *Tree) Shrink(keep Path, holds func(*Tree) bool) *Tree {
	var remove func(paths []Path) bool
	remove = func(paths []Path) bool {
		smaller := t.Without(paths...)
		if smaller == t || holds(smaller) {
			t = smaller
			return true
		}
		if len(paths) == 1 {
			Bisect(t.removable(paths[0], keep), remove)
		}
		return false
	}
	// One removal may allow another that failed before.
	for before := (*Tree)(nil); t != before; {
		before = t
		Bisect(t.removable(nil, keep), remove)
	}
	return t
}

// Bisect tries all items together and, where that fails, each half of them, down to single items. It
// finds the few that fail among many in a logarithmic number of trials.
func Bisect[T any](items []T, try func([]T) bool) {
	if len(items) == 0 || try(items) || len(items) == 1 {
		return
	}
	Bisect(items[:len(items)/2], try)
	Bisect(items[len(items)/2:], try)
}

// Without removes those of the places that the schema allows to be left out.
func (t *Tree) Without(paths ...Path) *Tree {
	for _, path := range paths {
		if t.CanRemove(path) {
			t = t.With(path, nil)
		}
	}
	return t
}

// removable returns the outermost places inside at that may be removed.
func (t *Tree) removable(at, keep Path) []Path {
	var paths []Path
	for key := range t.Get(at).Parts() {
		if path := at.Child(key); t.CanRemove(path) && !path.Contains(keep) {
			paths = append(paths, path)
		} else {
			paths = append(paths, t.removable(path, keep)...)
		}
	}
	return paths
}

// CanRemove reports whether the place is set, and the schema allows it not to be.
func (t *Tree) CanRemove(path Path) bool {
	sub := t.Get(path)
	if sub == nil || len(path) == 0 {
		return false
	}
	if parent := t.Get(path.Parent()); parent.IsCollection() {
		return parent.Inner || parent.Len() > parent.Field.MinItems
	}
	return !sub.IsRequired()
}
