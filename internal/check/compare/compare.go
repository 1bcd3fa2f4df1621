// Package compare finds the places at which two values differ, for the harness and the checker.
//
// It goes by content: a list equals a tuple, a map equals an object, and a set has no order. A number never
// equals a string, and an unknown equals nothing.
package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// Comparison is a way to tell whether two values differ. The zero value is exact.
type Comparison struct {
	// Alike, unless it is nil, accepts further pairs of values as equal. It is asked at every depth.
	Alike func(a, b cty.Value) bool
	// Unordered compares lists as sets are compared.
	Unordered bool
	// Ignore holds paths of names without indexes, such as routes.host.
	Ignore []string
}

// Difference is a place at which two values differ, and what each has there. That is a whole collection
// if its length, its keys or only its order differ, and a whole marked value if anything in it does.
type Difference struct {
	Path cty.Path // an element of a set has an unknown key
	A, B cty.Value
}

// Differences returns every place at which a is not b. An attribute that only a has must be null.
func (c Comparison) Differences(a, b cty.Value) []Difference { return c.at(nil, a, b) }

// Same reports whether there is no difference.
func (c Comparison) Same(a, b cty.Value) bool { return len(c.at(nil, a, b)) == 0 }

func (c Comparison) at(path cty.Path, a, b cty.Value) []Difference {
	whole := []Difference{{path, a, b}}
	switch {
	case c.ignores(path):
		return nil
	case a.IsMarked() || b.IsMarked():
		a, _ = a.UnmarkDeep()
		b, _ = b.UnmarkDeep()
		if len(c.at(path, a, b)) == 0 {
			return nil
		}
	case c.Alike != nil && c.Alike(a, b), a.IsNull() && b.IsNull():
		return nil
	case !ctyvalue.IsPresent(a) || !ctyvalue.IsPresent(b):
	case ctyvalue.IsMapping(a.Type()) && ctyvalue.IsMapping(b.Type()):
		if onlyA, onlyB := c.unsharedKeys(path, a, b); len(onlyA)+len(onlyB) == 0 {
			return c.inMappings(path, a, b)
		}
	case ctyvalue.IsSequence(a.Type()) && ctyvalue.IsSequence(b.Type()) && a.LengthInt() == b.LengthInt():
		return c.inSequences(path, a, b)
	case a.Type().IsPrimitiveType() && a.Equals(b).True():
		return nil
	}
	return whole
}

func (c Comparison) ignores(path cty.Path) bool {
	return len(c.Ignore) > 0 && slices.Contains(c.Ignore, Names(path))
}

// Names spells a path as Ignore takes it: its attributes and map keys, with dots between them.
func Names(path cty.Path) string {
	var names []string
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			names = append(names, step.Name)
		case cty.IndexStep:
			if ctyvalue.IsPlain(step.Key, cty.String) {
				names = append(names, step.Key.AsString())
			}
		}
	}
	return strings.Join(names, ".")
}

// unsharedKeys returns the keys that only one side has, and that count.
func (c Comparison) unsharedKeys(path cty.Path, a, b cty.Value) (onlyA, onlyB []string) {
	only := func(these, others map[string]cty.Value) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(these)), func(key string) bool {
			_, shared := others[key]
			return shared || c.ignores(path.GetAttr(key))
		})
	}
	left, right := a.AsValueMap(), b.AsValueMap()
	if a.Type().IsMapType() {
		onlyA = only(left, right)
	}
	return onlyA, only(right, left)
}

func (c Comparison) inMappings(path cty.Path, a, b cty.Value) (found []Difference) {
	others := b.AsValueMap()
	for key, element := range a.Elements() {
		other, shared := others[key.AsString()]
		if !shared {
			other = cty.NullVal(element.Type())
		}
		inner := path.GetAttr(key.AsString())
		if a.Type().IsMapType() {
			inner = path.Index(key)
		}
		found = append(found, c.at(inner, element, other)...)
	}
	return found
}

func (c Comparison) inSequences(path cty.Path, a, b cty.Value) (found []Difference) {
	left, right := a.AsValueSlice(), b.AsValueSlice()
	isSet := a.Type().IsSetType() || b.Type().IsSetType()
	if isSet || c.Unordered {
		right = c.pair(path, left, right)
	}
	for i := range left {
		inner := path.IndexInt(i)
		if isSet {
			inner = path.Index(cty.DynamicVal)
		}
		found = append(found, c.at(inner, left[i], right[i])...)
	}
	if len(found) > 0 && !isSet && !c.Unordered && len(left) <= mostPairedByLikeness {
		c.Unordered = true
		if len(c.inSequences(path, a, b)) == 0 {
			return []Difference{{path, a, b}}
		}
	}
	return found
}
