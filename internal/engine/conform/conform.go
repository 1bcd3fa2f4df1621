// Package conform converts values as cty does, in linear time. cty unifies the types of all the
// elements of a tuple or object pair by pair, even when the wanted type leaves no choice.
package conform

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Below this many elements, cty's own way is as quick.
const fewElements = 32

// To is convert.Convert.
func To(v cty.Value, want cty.Type) (cty.Value, error) {
	if want == cty.DynamicPseudoType || v.Type().Equals(want) && !want.HasDynamicTypes() {
		return v, nil
	}
	if bare, marks := v.Unmark(); !want.IsPrimitiveType() && bare.IsKnown() && !bare.IsNull() {
		converted, ok := bare, false
		if !want.HasDynamicTypes() {
			converted, ok = conformParts(bare, want)
		} else if bare.CanIterateElements() && bare.LengthInt() >= fewElements {
			converted, ok = Collect(bare, want)
		}
		if ok {
			return converted.WithMarks(marks), nil
		}
	}
	return convert.Convert(v, want)
}

// conformParts converts a known value part by part. It leaves other shapes, and the wording of errors, to cty.
func conformParts(v cty.Value, want cty.Type) (cty.Value, bool) {
	switch have := v.Type(); {
	case have.IsObjectType() && want.IsObjectType():
		return conformAttributes(v, want)
	case !v.CanIterateElements() || v.LengthInt() == 0:
	case (have.IsTupleType() || have.IsListType()) && (want.IsListType() || want.IsSetType()):
		elements := v.AsValueSlice()
		for i := range elements {
			var err error
			if elements[i], err = To(elements[i], want.ElementType()); err != nil {
				return v, false
			}
		}
		if want.IsSetType() {
			return cty.SetVal(elements), true
		}
		return cty.ListVal(elements), true
	case (have.IsObjectType() || have.IsMapType()) && want.IsMapType():
		elements := v.AsValueMap()
		for key, element := range elements {
			var err error
			if elements[key], err = To(element, want.ElementType()); err != nil {
				return v, false
			}
		}
		return cty.MapVal(elements), true
	}
	return v, false
}

func conformAttributes(v cty.Value, want cty.Type) (cty.Value, bool) {
	attributes := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, ty := range want.AttributeTypes() {
		var err error
		switch {
		case v.Type().HasAttribute(name):
			if attributes[name], err = To(v.GetAttr(name), ty); err != nil {
				return v, false
			}
		case want.AttributeOptional(name):
			attributes[name] = cty.NullVal(ty.WithoutOptionalAttributesDeep())
		default:
			return v, false
		}
	}
	return cty.ObjectVal(attributes), true
}

// Collect makes a collection of a tuple or an object, or declines. cty finds the element type
// by comparing every pair of elements, so it is shown only one element of each type.
func Collect(v cty.Value, want cty.Type) (cty.Value, bool) {
	if ty := v.Type(); !want.IsCollectionType() || want.IsMapType() && !ty.IsObjectType() || !want.IsMapType() && !ty.IsTupleType() {
		return cty.NilVal, false
	}
	var samples []cty.Value
	elements := v.AsValueSlice()
	for _, element := range elements {
		if !slices.ContainsFunc(samples, func(sample cty.Value) bool { return sample.Type().Equals(element.Type()) }) {
			samples = append(samples, element)
		}
	}
	sample := cty.TupleVal(samples)
	if want.IsMapType() {
		named := map[string]cty.Value{}
		for i, element := range samples {
			named[fmt.Sprintf("%09d", i)] = element
		}
		sample = cty.ObjectVal(named)
	}
	sample, err := convert.Convert(sample, want)
	if err != nil || !sample.Type().IsCollectionType() || sample.Type().ElementType() == cty.DynamicPseudoType {
		return cty.NilVal, false
	}
	elementType := sample.Type().ElementType()
	for i := range elements {
		if elements[i], err = convert.Convert(elements[i], elementType); err != nil || !elements[i].Type().Equals(elementType) {
			return cty.NilVal, false
		}
	}
	switch {
	case want.IsListType():
		return cty.ListVal(elements), true
	case want.IsSetType():
		return cty.SetVal(elements), true
	}
	named := make(map[string]cty.Value, len(elements))
	for i, name := range slices.Sorted(maps.Keys(v.Type().AttributeTypes())) {
		named[name] = elements[i]
	}
	return cty.MapVal(named), true
}
