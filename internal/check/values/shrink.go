package values

import "slices"

// Shrink returns a configuration of which holds is still true, and from which no optional field and
// no element, other than the place keep, can be removed without making it false. holds must be true of t.
// It is given only configurations that fit the schema; to stop early, it can answer false from then on.
func (t *Tree) Shrink(keep Path, holds func(*Tree) bool) *Tree {
	for {
		before := t
		// Halving finds a few needed places among many in a logarithmic number of trials.
		var remove func(paths []Path)
		remove = func(paths []Path) {
			smaller := t
			for _, path := range paths {
				if smaller.CanRemove(path) {
					smaller = smaller.With(path, nil)
				}
			}
			switch {
			case smaller == t:
			case holds(smaller):
				t = smaller
			case len(paths) > 1:
				remove(paths[:len(paths)/2])
				remove(paths[len(paths)/2:])
			default:
				remove(t.removable(paths[0], keep))
			}
		}
		if remove(t.removable(nil, keep)); t == before {
			return t
		}
	}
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
	return slices.Clip(paths)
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
