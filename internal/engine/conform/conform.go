// Package conform converts values and unifies types as cty does, in linear time. cty compares the types of
// all the elements of a tuple or object pair by pair, even when they are all the same.
//
// This package takes structures apart and puts them together. It leaves all else to cty: the
// conversion of a leaf, the choice among a few different types, and the wording of errors.
package conform

import (
	"errors"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// To is convert.Convert.
func To(v cty.Value, want cty.Type) (cty.Value, error) { return converter{}.to(v, want) }

// Shared is To for a value whose large parts many instances may have in common. Each is converted once.
func Shared(v cty.Value, want cty.Type) (cty.Value, error) {
	return converter{remembers: true}.to(v, want)
}

type converter struct{ remembers bool }

// errDeclined leaves a conversion to cty, which nearly always means that it fails.
var errDeclined = errors.New("not converted")

func (c converter) to(v cty.Value, want cty.Type) (cty.Value, error) {
	if !want.IsPrimitiveType() && v.Type().Equals(want.WithoutOptionalAttributesDeep()) {
		return v, nil
	}
	converted, err := c.value(v, want)
	switch {
	case err == nil:
		return converted, nil
	case !convertible(v.Type(), want):
		return cty.NilVal, errors.New(convert.MismatchMessage(v.Type(), want))
	}
	return convert.Convert(v, want)
}

// IsLarge reports whether an unmarked value is a collection with enough elements to be worth special care.
// Any set passes, since to count one is to walk it.
func IsLarge(v cty.Value) bool {
	return ctyvalue.IsPresent(v) && v.CanIterateElements() && (v.Type().IsSetType() || v.LengthInt() >= memo.Large)
}

func (c converter) value(v cty.Value, want cty.Type) (converted cty.Value, err error) {
	if want == cty.DynamicPseudoType {
		return v, nil
	}
	bare, marks := v.Unmark()
	if c.remembers && (IsLarge(bare) || IsWide(bare.Type())) {
		converted, err = memo.Do("convert", func() (cty.Value, error) { return c.parts(bare, want) }, bare, want)
	} else {
		converted, err = c.parts(bare, want)
	}
	if err != nil {
		return cty.NilVal, err
	}
	return converted.WithMarks(marks), nil
}

func (c converter) parts(v cty.Value, want cty.Type) (cty.Value, error) {
	switch have := v.Type(); {
	case have.Equals(want):
		return v, nil
	case !ctyvalue.IsPresent(v) && IsWide(have) && want.IsCollectionType():
		return absent(v, want)
	case !ctyvalue.IsPresent(v) || !v.CanIterateElements():
	case have.IsObjectType() && want.IsObjectType():
		return c.object(v, want)
	case v.LengthInt() == 0 || have.IsSetType() && !v.Length().IsKnown():
	case have.IsTupleType() && want.IsTupleType() && have.Length() == want.Length():
		elements, err := c.each(v.AsValueSlice(), want.TupleElementType)
		return cty.TupleVal(elements), err
	case ctyvalue.IsSequence(have) && (want.IsListType() || want.IsSetType()):
		return c.sequence(v, want)
	case ctyvalue.IsMapping(have) && want.IsMapType():
		return c.mapping(v, want)
	}
	return byCty(v, want)
}

func byCty(v cty.Value, want cty.Type) (cty.Value, error) {
	if conversion := convert.GetConversionUnsafe(v.Type(), want); conversion != nil {
		return conversion(v)
	}
	return cty.NilVal, errDeclined
}

// absent converts a wide tuple or object that is null or unknown. Its type still tells the length.
func absent(v cty.Value, want cty.Type) (cty.Value, error) {
	null, err := byCty(cty.NullVal(sample(v.Type())), want)
	if err != nil || v.IsNull() {
		return null, err
	}
	known, length := cty.UnknownVal(null.Type()).Refine(), len(partTypes(v.Type()))
	if v.Range().DefinitelyNotNull() {
		known = known.NotNull()
	}
	if want.IsSetType() {
		return known.CollectionLengthLowerBound(1).CollectionLengthUpperBound(length).NewValue(), nil
	}
	return known.CollectionLength(length).NewValue(), nil
}

// each converts values in place.
func (c converter) each(values []cty.Value, want func(int) cty.Type) (_ []cty.Value, err error) {
	for i := range values {
		if values[i], err = c.value(values[i], want(i)); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// all converts values in place to one type, which is NilType if none was found.
func (c converter) all(values []cty.Value, want cty.Type) error {
	if want == cty.NilType {
		return errDeclined
	}
	_, err := c.each(values, func(int) cty.Type { return want })
	return err
}

// TypesOf returns the type of each value.
func TypesOf(values []cty.Value) []cty.Type {
	types := make([]cty.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}

// plainNull takes the marks off a null, as cty does in some kinds of structure.
func plainNull(v cty.Value) cty.Value {
	if v.IsNull() {
		return cty.NullVal(v.Type().WithoutOptionalAttributesDeep())
	}
	return v
}

func (c converter) object(v cty.Value, want cty.Type) (cty.Value, error) {
	attributes := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, ty := range want.AttributeTypes() {
		attribute, err := cty.NullVal(ty), error(nil)
		if v.Type().HasAttribute(name) {
			attribute, err = c.value(v.GetAttr(name), ty)
		} else if !want.AttributeOptional(name) {
			err = errDeclined
		}
		if err != nil {
			return cty.NilVal, err
		}
		attributes[name] = plainNull(attribute)
	}
	return cty.ObjectVal(attributes), nil
}

func (c converter) sequence(v cty.Value, want cty.Type) (cty.Value, error) {
	elements := v.AsValueSlice()
	err := c.all(elements, elementType(v.Type(), want))
	switch {
	case err != nil:
	case v.Type().IsTupleType() && want.IsListType():
		err = c.all(elements, Unify(TypesOf(elements))) // they may differ where any type was wanted
	default:
		for i := range elements {
			elements[i] = plainNull(elements[i])
		}
	}
	switch {
	case err == nil && want.IsListType() && cty.CanListVal(elements):
		return cty.ListVal(elements), nil
	case err == nil && want.IsSetType() && cty.CanSetVal(elements):
		return cty.SetVal(elements), nil
	}
	return cty.NilVal, errDeclined
}

func (c converter) mapping(v cty.Value, want cty.Type) (cty.Value, error) {
	keys, elements := entries(v)
	ty := elementType(v.Type(), want)
	err := c.all(elements, ty)
	if err == nil && (ty.IsCollectionType() || ty.IsObjectType()) && !allEqual(TypesOf(elements)) {
		err = errDeclined // those of a map are unified by other rules
		if v.Type().IsObjectType() {
			err = c.all(elements, Unify(TypesOf(elements)))
		}
	}
	if err != nil {
		return cty.NilVal, err
	}
	named := zip(keys, elements)
	if !cty.CanMapVal(named) {
		return cty.NilVal, errDeclined
	}
	return cty.MapVal(named), nil
}

func entries(v cty.Value) (keys []string, elements []cty.Value) {
	for key, element := range v.Elements() {
		keys, elements = append(keys, key.AsString()), append(elements, element)
	}
	return keys, elements
}

func zip(keys []string, elements []cty.Value) map[string]cty.Value {
	named := make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		named[key] = elements[i]
	}
	return named
}

// partTypes returns the types of a tuple's elements or of an object's attributes.
func partTypes(ty cty.Type) []cty.Type {
	if ty.IsTupleType() {
		return ty.TupleElementTypes()
	}
	return slices.Collect(maps.Values(ty.AttributeTypes()))
}

// elementType returns the type to which the elements are converted for a collection, or NilType if there is none.
func elementType(have, want cty.Type) cty.Type {
	if want.ElementType() != cty.DynamicPseudoType || have.IsCollectionType() || len(partTypes(have)) == 0 {
		return want.ElementType()
	}
	parts := partTypes(have)
	common := Unify(parts)
	if common == cty.DynamicPseudoType && have.IsTupleType() && !allEqual(parts) {
		return cty.NilType
	}
	return common
}

// convertible reports whether some value of one type can be converted to another.
func convertible(have, want cty.Type) bool {
	switch {
	case want == cty.DynamicPseudoType || have.Equals(want):
		return true
	case !want.HasDynamicTypes(): // then cty has no types to unify
	case have.IsTupleType() && (want.IsListType() || want.IsSetType()), have.IsObjectType() && want.IsMapType():
		return allConvertible(partTypes(have), elementType(have, want))
	case have.IsCollectionType() && want.IsCollectionType() && have.IsMapType() == want.IsMapType():
		return convertible(have.ElementType(), want.ElementType())
	case have.IsTupleType() && want.IsTupleType():
		return slices.EqualFunc(have.TupleElementTypes(), want.TupleElementTypes(), convertible)
	case have.IsObjectType() && want.IsObjectType():
		for name, ty := range want.AttributeTypes() {
			if has := have.HasAttribute(name); has && !convertible(have.AttributeType(name), ty) || !has && !want.AttributeOptional(name) {
				return false
			}
		}
		return true
	}
	return convert.GetConversionUnsafe(have, want) != nil
}

func allConvertible(types []cty.Type, want cty.Type) bool {
	return want != cty.NilType && !slices.ContainsFunc(types, func(ty cty.Type) bool { return !convertible(ty, want) })
}
