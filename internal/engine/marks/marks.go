// Package marks holds the cty marks that the engine puts on values.
package marks

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

type mark string

const (
	// Sensitive marks a value that must not be shown.
	Sensitive mark = "sensitive"
	// Ephemeral marks a value that must not be stored in a plan or a state.
	Ephemeral mark = "ephemeral"
	// Type marks the result of the console's type function.
	Type mark = "type"
)

// Has reports whether v itself has the mark.
func Has(v cty.Value, m mark) bool {
	return v.HasMark(m)
}

// Contains reports whether v, or any value inside it, has the mark.
func Contains(v cty.Value, m mark) bool {
	found := false
	eachMarked(v, func(_ cty.Path, inner cty.Value) { found = found || inner.HasMark(m) })
	return found
}

// ContainsSecret reports whether v, or any value inside it, is sensitive or ephemeral.
func ContainsSecret(v cty.Value) bool { return Contains(v, Sensitive) || Contains(v, Ephemeral) }

// Split removes all marks from v, at any depth, and returns the paths that had m:
// parents first, then elements and attributes in their sorted order.
func Split(v cty.Value, m mark) (unmarked cty.Value, paths []cty.Path) {
	marked := false
	eachMarked(v, func(path cty.Path, inner cty.Value) {
		if marked = true; !inner.HasMark(m) {
			return
		}
		// cty can record marks inside an unknown value, where no path leads.
		if last := len(path) - 1; last >= 0 && path[last] == cty.PathStep(cty.UnknownNestedSteps{}) {
			path = path[:last]
			if len(paths) > 0 && paths[len(paths)-1].Equals(path) {
				return
			}
		}
		paths = append(paths, slices.Clone(path))
	})
	if marked {
		v, _ = v.UnmarkDeep()
	}
	return v, paths
}

// eachMarked stays out of sets, which hold no marks and which cty sorts for every walk.
func eachMarked(v cty.Value, visit func(cty.Path, cty.Value)) {
	_ = cty.Walk(v, func(path cty.Path, inner cty.Value) (bool, error) {
		if inner.IsMarked() {
			visit(path, inner)
		}
		return !inner.Type().IsSetType(), nil
	})
}

// Apply marks the values at the given paths, ignoring the paths that v lacks.
// An attribute step also selects a map's element, and a string index an object's attribute.
// A set cannot hold marked elements, so a path into one marks the set.
func Apply(v cty.Value, m mark, paths []cty.Path) cty.Value {
	if len(paths) == 0 {
		return v
	}
	v, own := v.Unmark()
	here := false
	byName := map[string][]cty.Path{}
	byIndex := map[int][]cty.Path{}
	for _, path := range paths {
		if len(path) == 0 || v.Type().IsSetType() && v.IsKnown() && !v.IsNull() {
			here = true
			continue
		}
		switch key := stepKey(path[0]); {
		case !key.IsKnown() || key.IsNull():
		case key.Type() == cty.String:
			byName[key.AsString()] = append(byName[key.AsString()], path[1:])
		case key.Type() == cty.Number:
			index, _ := key.AsBigFloat().Int64()
			byIndex[int(index)] = append(byIndex[int(index)], path[1:])
		}
	}
	v = applyInside(v, m, byName, byIndex).WithMarks(own)
	if here {
		return v.Mark(m)
	}
	return v
}

func stepKey(step cty.PathStep) cty.Value {
	switch step := step.(type) {
	case cty.GetAttrStep:
		return cty.StringVal(step.Name)
	case cty.IndexStep:
		key, _ := step.Key.Unmark()
		return key
	}
	return cty.DynamicVal
}

func applyInside(v cty.Value, m mark, byName map[string][]cty.Path, byIndex map[int][]cty.Path) cty.Value {
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.LengthInt() == 0 {
		return v
	}
	switch ty := v.Type(); {
	case len(byName) > 0 && (ty.IsObjectType() || ty.IsMapType()):
		elements := v.AsValueMap()
		for name, paths := range byName {
			if element, ok := elements[name]; ok {
				elements[name] = Apply(element, m, paths)
			}
		}
		if ty.IsMapType() {
			return cty.MapVal(elements)
		}
		return cty.ObjectVal(elements)
	case len(byIndex) > 0 && (ty.IsTupleType() || ty.IsListType()):
		elements := v.AsValueSlice()
		for i := range elements {
			elements[i] = Apply(elements[i], m, byIndex[i])
		}
		if ty.IsListType() {
			return cty.ListVal(elements)
		}
		return cty.TupleVal(elements)
	}
	return v
}
