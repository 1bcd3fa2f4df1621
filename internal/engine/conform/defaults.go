package conform

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// WithDefaults is d.Apply(v), and d may be nil. Like [Shared], it works once on each large part.
func WithDefaults(v cty.Value, d *typeexpr.Defaults) cty.Value {
	if d == nil || len(d.DefaultValues)+len(d.Children) == 0 || !ctyvalue.IsPresent(v) {
		return v
	}
	bare, marks := v.Unmark()
	if !IsLarge(bare) {
		return fill(bare, d).WithMarks(marks)
	}
	filled, _ := memo.Do("defaults", func() (cty.Value, error) { return fill(bare, d), nil }, bare, d)
	return filled.WithMarks(marks)
}

func fill(v cty.Value, d *typeexpr.Defaults) cty.Value {
	switch ty := v.Type(); {
	case len(d.Children) == 0 || !v.CanIterateElements() || v.LengthInt() == 0:
		return d.Apply(v)
	case ctyvalue.IsSequence(ty):
		return fillSequence(v, d)
	}
	keys, elements := entries(v)
	for i, key := range keys {
		if !d.Type.IsObjectType() {
			key = ""
		}
		elements[i] = WithDefaults(elements[i], d.Children[key])
	}
	switch {
	case len(d.DefaultValues) > 0 && v.Type().IsMapType():
		return d.Apply(v) // it stands for one object, so it is small
	case len(d.DefaultValues) > 0:
		own := &typeexpr.Defaults{Type: d.Type, DefaultValues: maps.Clone(d.DefaultValues)}
		for name, value := range own.DefaultValues {
			own.DefaultValues[name] = WithDefaults(value, d.Children[name])
		}
		return own.Apply(cty.ObjectVal(zip(keys, elements)))
	case v.Type().IsMapType() && unifyValues(elements):
		return cty.MapVal(zip(keys, elements))
	}
	return cty.ObjectVal(zip(keys, elements))
}

func fillSequence(v cty.Value, d *typeexpr.Defaults) cty.Value {
	elements := v.AsValueSlice()
	for i := range elements {
		key := ""
		if d.Type.IsTupleType() {
			key = strconv.Itoa(i)
		}
		elements[i] = WithDefaults(elements[i], d.Children[key])
	}
	switch {
	case v.Type().IsTupleType() || !unifyValues(elements):
		return cty.TupleVal(elements)
	case v.Type().IsSetType():
		return cty.SetVal(elements)
	}
	return cty.ListVal(elements)
}

// unifyValues converts the elements of one collection to one type, in place. If there is none, it changes nothing.
func unifyValues(elements []cty.Value) bool {
	u, converted := unify(TypesOf(elements)), slices.Clone(elements)
	if u.common == cty.NilType {
		return false
	}
	for i := range converted {
		var err error
		if converted[i], err = u.convert(converter{}, converted[i]); err != nil {
			return false
		}
	}
	copy(elements, converted)
	return true
}
